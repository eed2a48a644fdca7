"""An admin's corrections, chosen by chance. Each returns what undoes it, if anything can."""

from functools import partial

from annotation.corrections.texts import correct_text, reconsider
from annotation.corrections.withdrawing import restore, withdraw
from annotation.models import Pair
from annotation.planning.batches import change_batch
from labeljury.projects.unseen import delete_unseen


def withdraw_a_speech(story):
    return _withdraw(story.any_of(story.project.speeches.filter(withdrawn_at=None)))


def withdraw_a_pair(story):
    return _withdraw(story.any_of(Pair.objects.in_use()))


def _withdraw(target):
    withdraw(target=target)
    return partial(restore, target=target)


def correct_a_speech(story):
    speech = story.any_of(story.project.speeches)
    return _correct(story, speech, speech.text, f"Opening {speech.version}. {speech.text}")


def correct_a_claim(story):
    pair = story.any_of(Pair.objects.filter(claim__startswith="Claim"))
    # The simulated crowd reads a claim's number, and this one has the opposite answer.
    return _correct(story, pair, pair.claim, f"Claim {int(pair.claim[6:-1]) + 101}.")


def _correct(story, target, former, text):
    correct = partial(correct_text, target=target, answers_stand=story.pick([True, False, False]))
    correct(text=text)
    return partial(correct, text=former)


def reconsider_a_correction(story):
    correction = story.any_of(story.project.text_corrections)
    reconsider(correction=correction, answers_stand=not correction.answers_stand)
    return partial(reconsider, correction=correction, answers_stand=correction.answers_stand)


def void_a_batch(story):
    return _set_state(story.any_of(story.project.batches.exclude(state="void")), "void")


def close_a_batch(story):
    return _set_state(story.any_of(story.project.batches.filter(state="open")), "closed")


def _set_state(batch, state):
    undo = partial(change_batch, batch=batch, state=batch.state)
    change_batch(batch=batch, state=state)
    return undo


def reprice_a_batch(story):
    batch = story.any_of(story.project.batches.filter(imported=False))
    undo = partial(change_batch, batch=batch, price=batch.price)
    change_batch(batch=batch, price=story.pick(["0.20", "0.75", "1.10"]))
    return undo


def delete_something(story):
    delete_unseen(target=story.any_of(story.pick([Pair.objects.all(), story.project.speeches])))


CORRECTIONS = [
    *(withdraw_a_speech, withdraw_a_pair, correct_a_speech, correct_a_claim),
    *(reconsider_a_correction, void_a_batch, close_a_batch, reprice_a_batch, delete_something),
]
