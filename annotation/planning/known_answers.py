"""Makes tests from what the experts agreed on, and corrects, retires and reinstates tests."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from annotation import log, world
from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Audience, Batch, Judgment, KnownAnswer, Pair, Question, Subject
from annotation.planning.replanning import bring_tests_back
from annotation.sentences.splitting import Span
from annotation.serving.annulments import VERSION_JUDGED
from annotation.stock_sentences import experts_agreed
from annotation.task.definition import UNANSWERED, Task
from annotation.wording import plural

FEWEST_EXPERTS = 2


@dataclass(frozen=True)
class _Agreed:
    given: list[str]
    sentence: Span | None  # One in which every expert found the claim.


def make_tests_from_experts(*, batch: Batch, actor: Actor = COMMAND_LINE) -> int:
    """Add a test for each pair on which the batch's experts were unanimous, and say how many.

    They need agree only on the side, which is all that a test is marked on. A claim that
    has a known answer keeps it, but may gain a sentence, which makes it a sentence-level test.
    """
    if batch.audience != Audience.EXPERTS:
        raise InputError(f'"{batch}" is for the {batch.audience}. Choose an expert batch.')
    if batch.state == Batch.State.VOID:
        raise InputError(f'"{batch}" is void, so its votes can make no tests.')
    project, task = batch.project, batch.project.task
    with changing(project):
        stored = KnownAnswer.objects.stated().filter(speech__project=project)
        known = {(test.speech_id, test.fingerprint): test for test in stored}
        unanimous = _unanimous(batch)
        new, located, renewed = {}, [], 0
        for chunk in in_chunks(sorted(unanimous)):
            for pair in Pair.objects.filter(pk__in=chunk).order_by("pk"):
                agreed, test = unanimous[pair.pk], known.get((pair.speech_id, pair.fingerprint))
                if test is None:
                    test = new[pair.speech_id, pair.fingerprint] = _test_from(
                        task, pair, agreed.given
                    )
                elif test.is_annulled:
                    _renew(test, _test_from(task, pair, agreed.given))
                    renewed += 1
                if agreed.sentence and test.answer != task.absent_key and not test.sentence:
                    test.sentence_start, test.sentence_end = agreed.sentence
                    located += [test] if test.pk else []
        KnownAnswer.objects.bulk_create(new.values(), batch_size=2000)
        KnownAnswer.objects.bulk_update(located, ["sentence_start", "sentence_end"], batch_size=200)
        made = len(new) + len(located) + renewed
        if made:
            revise(project.pk, Subject.TESTS)
        log.record(project, actor, "Made tests", f"{plural(made, 'test')} from {batch}")
    return made


def _unanimous(batch: Batch) -> dict[int, _Agreed]:
    """By pair, where the quota is met and they agree."""
    task, judged = batch.project.task, defaultdict(list)
    counted = Judgment.objects.filter(unit__batch=batch, exclusion="")
    for unit, letters, evidence, version in counted.values_list(
        "unit", "answers", "evidence", VERSION_JUDGED
    ):
        # Evidence on a former text points elsewhere in this one.
        judged[unit].append((letters, [] if version else evidence or []))
    asked = Question.objects.filter(unit__batch=batch, test=None, pair__isnull=False)
    by_pair = defaultdict(list)
    for question in asked.select_related("unit").order_by("sentence_start", "pk"):
        if not question.unit.is_withdrawn and question.position not in question.unit.omitted:
            by_pair[question.pair_id or 0, question.sentence].append(question)
    unanimous: dict[int, _Agreed] = {}
    # A pair has several questions if an adaptive batch asked it again.
    for (pair, sentence), questions in by_pair.items():
        answers = [
            (
                task.key_of_letter[letter],
                {Span(*span) for at, *span in evidence if at == q.position},
            )
            for q in questions
            for letters, evidence in judged[q.unit_id]
            if (letter := letters[q.position]) != UNANSWERED
        ]
        given = [label for label, _ in answers]
        is_full = all(len(judged[q.unit_id]) >= q.unit.quota for q in questions)
        agree = len({task.sides[label] for label in given}) == 1
        # That one sentence lacks a claim does not show that the speech does.
        is_telling = not (sentence and task.absent_key in given)
        if is_full and len(given) >= FEWEST_EXPERTS and agree and is_telling:
            # Evidence for a weaker label than the first need not make the claim when read alone.
            strongest = task.positive_keys[:1]
            shared = set.intersection(*(m if label in strongest else set() for label, m in answers))
            unanimous.setdefault(pair, _Agreed(given, sentence or min(shared, default=None)))
    return unanimous


def _renew(test: KnownAnswer, made: KnownAnswer) -> None:
    """A claim has one stated answer, so a new one takes the place of one that is annulled."""
    test.answer, test.reason, test.origin = made.answer, made.reason, made.origin
    test.sentence_start = test.sentence_end = None
    test.restate()
    test.save()


def note_voiding(batch: Batch) -> None:
    """Mark the tests that the batch's votes helped to make, or clear its mark if it is not void."""
    tests = KnownAnswer.objects.filter(speech__project=batch.project_id)
    changed = []
    if batch.state == Batch.State.VOID:
        voted = Question.objects.filter(
            unit__batch=batch,
            unit__counted__gt=0,
            unit__speech=OuterRef("speech"),
            pair__fingerprint=OuterRef("fingerprint"),
            test=None,
        )
        origins = [KnownAnswer.Origin.SETTLED]
        if batch.audience == Audience.EXPERTS:
            origins.append(KnownAnswer.Origin.EXPERTS)
        for test in tests.filter(Exists(voted), origin__in=origins, is_confirmed=False):
            test.voided_by = [*(test.voided_by or []), batch.pk]
            changed.append(test)
    else:
        for test in tests.filter(voided_by__isnull=False):
            test.voided_by = [pk for pk in test.voided_by or [] if pk != batch.pk] or None
            changed.append(test)
    update_columns(changed, ["voided_by"])


def _test_from(task: Task, pair: Pair, given: Sequence[str]) -> KnownAnswer:
    return KnownAnswer(
        speech_id=pair.speech_id,
        claim_key=pair.claim_key,
        claim=pair.claim,
        note=pair.note,
        fingerprint=pair.fingerprint,
        answer=task.answer_for(given),
        reason=experts_agreed(len(given)),
        origin=KnownAnswer.Origin.EXPERTS,
    )


def reason_for(answer: str, reason: str | None, *, old_answer: str, old_reason: str) -> str:
    """The reason to store with an answer that replaces another. None stands for the old reason.

    A reason explains one answer, so it goes when the answer changes, even if it is sent again.
    """
    reason = old_reason if reason is None else reason.strip()
    is_outdated = answer != old_answer and reason.split() == old_reason.split()
    return "" if is_outdated else reason


def correct_test(
    *, test: KnownAnswer, answer: str, reason: str | None = None, actor: Actor = COMMAND_LINE
) -> None:
    """Set the right answer, and put the test back in force. Everyone is scored again.

    An admin has now looked at it, so it is never again retired automatically.
    """
    project = test.speech.project
    with changing(project, Subject.TESTS):
        if answer not in (captions := project.task.captions):
            raise InputError(f'answer="{answer}": Choose one of {", ".join(captions)}.')
        test.refresh_from_db()
        test.reason = reason_for(answer, reason, old_answer=test.answer, old_reason=test.reason)
        test.answer = answer
        test.retired_at, test.is_confirmed = None, True
        was_annulled = test.is_annulled
        test.restate()
        test.save()
        bring_tests_back(project, [test.speech_id] if was_annulled else [])
        log.record(project, actor, "Set a test's answer", f"{captions[answer]}: {_named(test)}")


def retire_test(*, test: KnownAnswer, actor: Actor = COMMAND_LINE) -> None:
    with changing(test.speech.project):
        mark_retired(test, actor)


def mark_retired(test: KnownAnswer, actor: Actor, why: str = "") -> None:
    """Forgive the test's failures. The caller holds the project's lock."""
    unretired = KnownAnswer.objects.filter(pk=test.pk, retired_at=None)
    if unretired.update(retired_at=world.now(), was_faulty=actor is log.AUTOMATIC):
        revise(test.speech.project_id, Subject.TESTS)
        log.record(test.speech.project, actor, "Retired a test", f"{_named(test)} {why}".strip())
    test.refresh_from_db(fields=["retired_at"])


def _named(test: KnownAnswer) -> str:
    return f'"{test.claim}" (speech {test.speech})'
