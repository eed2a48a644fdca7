"""Corrects the text of a speech or a claim. Each judgment keeps the text that it was made on."""

from collections.abc import Collection, Iterator, Mapping

from django.db.models import F, QuerySet

from annotation import limits, log
from annotation.corrections.withdrawing import Target, named, speech_of
from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import (
    Assignment,
    Judgment,
    KnownAnswer,
    Pair,
    Project,
    Question,
    Scheme,
    Speech,
    TextCorrection,
    Unit,
)
from annotation.planning.effects import Effect, replanning, trying
from annotation.sentences.moving import SentenceMover
from annotation.sentences.words import fingerprint
from annotation.wording import plural

TEXTS_NAMED = 5


def correct_texts(
    *,
    project: Project,
    speeches: Mapping[int, str],
    claims: Mapping[int, str],
    answers_stand: bool,
    actor: Actor = COMMAND_LINE,
    dry_run: bool = False,
) -> Effect:
    """The new texts are by the ids of speeches and of pairs. One that is as stored is passed over.

    Unless the answers stand, they stop counting and the pairs are judged again.
    """
    with trying(project, dry_run=dry_run) as effect:
        changes = _changes(project, speeches, claims)
        if not changes:
            return effect
        touched = {of.speech_id if isinstance(of, Pair) else of.pk for of, _ in changes}
        effect.lines += _described([target for target, _ in changes], answers_stand)
        with replanning(project, touched, effect):
            versions = _begin_versions(touched)
            for target, text in changes:
                correction = TextCorrection(project=project, text=text, answers_stand=answers_stand)
                if isinstance(target, Pair):
                    _correct_claim(target, correction)
                else:
                    _correct_speech(target, correction)
                correction.version = versions[correction.speech_id]
                correction.save()
        log.record(project, actor, "Corrected a text", str(effect))
    return effect


def correct_text(
    *,
    target: Target,
    text: str,
    answers_stand: bool,
    actor: Actor = COMMAND_LINE,
    dry_run: bool = False,
) -> Effect:
    """For a text that someone typed."""
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    is_claim = isinstance(target, Pair)
    limit = limits.CLAIM_CHARACTERS if is_claim else limits.SPEECH_CHARACTERS
    if not text:
        raise InputError("The text cannot be empty. To take it out of the work, withdraw it.")
    if len(text) > limit.value:
        raise InputError(f"The text has {len(text):,} characters, more than {limit}.")
    effect = correct_texts(
        project=speech_of(target).project,
        speeches={} if is_claim else {target.pk: text},
        claims={target.pk: text} if is_claim else {},
        answers_stand=answers_stand,
        actor=actor,
        dry_run=dry_run,
    )
    if effect.lines and isinstance(target, Pair) and target.from_topic:
        effect.lines.append(
            "The other speeches of its topic keep the former text. To correct it in all of them, "
            "upload the corrected claims file instead."
        )
    return effect


def reconsider(
    *,
    correction: TextCorrection,
    answers_stand: bool,
    actor: Actor = COMMAND_LINE,
    dry_run: bool = False,
) -> Effect:
    """Say otherwise than at the time whether the answers to the former text stand."""
    project, texts = correction.project, (correction.former_text, correction.text)
    with trying(project, dry_run=dry_run) as effect:
        # Going back and forth between two texts leaves several, which must not disagree.
        alike = correction.speech.corrections.filter(
            pair=correction.pair, former_text__in=texts, text__in=texts
        ).exclude(answers_stand=answers_stand)
        if alike.exists():
            target = correction.pair or correction.speech
            effect.lines.append(f"{named(target)} keeps its text. {_verdict(answers_stand)}")
            with replanning(project, [correction.speech_id], effect):
                alike.update(answers_stand=answers_stand)
            log.record(project, actor, "Reconsidered a correction", str(effect))
    return effect


def _changes(
    project: Project, speeches: Mapping[int, str], claims: Mapping[int, str]
) -> list[tuple[Target, str]]:
    stored = project.speeches.in_bulk(speeches)
    of_project = Pair.objects.filter(speech__project=project).select_related("speech")
    pairs = of_project.defer("speech__text").in_bulk(claims)
    if (len(stored), len(pairs)) != (len(speeches), len(claims)):
        raise ConflictError("A speech or a claim that was to be corrected has been deleted.")
    return [
        *((stored[pk], text) for pk, text in sorted(speeches.items()) if text != stored[pk].text),
        *((pairs[pk], text) for pk, text in sorted(claims.items()) if text != pairs[pk].claim),
    ]


def _described(targets: list[Target], answers_stand: bool) -> Iterator[str]:
    for target in targets[:TEXTS_NAMED]:
        yield f"{named(target)} gets its new text."
    if rest := len(targets[TEXTS_NAMED:]):
        yield f"{plural(rest, 'more text changes', 'more texts change')}."
    yield _verdict(answers_stand)


def _verdict(answers_stand: bool) -> str:
    if answers_stand:
        return "Answers to the former text stand."
    return (
        "What was judged on the former text is to be judged again. Any test or ruling on it is "
        "out of force until someone gives its answer again."
    )


def _begin_versions(speeches: Collection[int]) -> dict[int, int]:
    """Stamp all that was made on each speech's latest version, and give the number of its next."""
    versions: dict[int, int] = {}
    for some in in_chunks(sorted(speeches)):
        ours = Speech.objects.filter(pk__in=some)
        for version in set(ours.values_list("version", flat=True)):
            alike = ours.filter(version=version)
            for rows in (
                Assignment.objects.filter(unit__speech__in=alike),
                Judgment.objects.filter(unit__speech__in=alike, assignment=None),
                KnownAnswer.objects.filter(speech__in=alike),
                Unit.objects.filter(speech__in=alike),
            ):
                rows.filter(former_version=None).update(former_version=version)
        ours.update(version=F("version") + 1)
        versions |= dict(ours.values_list("pk", "version"))
    return versions


def _correct_claim(pair: Pair, correction: TextCorrection) -> None:
    """Its tests follow, or annotators would go on meeting the former text."""
    correction.speech_id, correction.pair, correction.former_text = pair.speech_id, pair, pair.claim
    words = {"claim": correction.text, "fingerprint": fingerprint(correction.text)}
    of_speech = KnownAnswer.objects.filter(speech=pair.speech_id)
    tests = of_speech.filter(fingerprint=pair.fingerprint)
    is_taken = of_speech.filter(fingerprint=words["fingerprint"]).exclude(pk__in=tests).exists()
    if is_taken and tests.exists():
        raise ConflictError(
            f"{named(pair)} is a test, and its new text is that of another test of the speech. "
            "Withdraw the claim instead."
        )
    tests.update(**words)
    Pair.objects.filter(pk=pair.pk).update(**words)


def _is_judged_by_sentence(speech: Speech) -> bool:
    return speech.units.filter(batch__scheme=Scheme.SENTENCE, is_withdrawn=False).exists()


def _correct_speech(speech: Speech, correction: TextCorrection) -> None:
    correction.speech, correction.former_text = speech, speech.text
    earlier = (
        speech.corrections.filter(pair=None, former_text=correction.text).order_by("pk").last()
    )
    mover = SentenceMover(speech.text, correction.text, correction.project.task.language)
    if correction.answers_stand and not mover.keeps_sentences and _is_judged_by_sentence(speech):
        raise ConflictError(
            f"{named(speech)} is judged one sentence at a time, and the new text adds, removes or "
            "joins sentences. So its answers cannot stand: have it judged again."
        )
    placed: dict[str, QuerySet[Question] | QuerySet[KnownAnswer]] = {
        "questions": Question.objects.filter(unit__speech=speech),
        "tests": speech.known_answers.all(),
    }
    for name, rows in placed.items():
        # Going back to a text puts each sentence exactly where it was.
        known = earlier.former_spans[name] if earlier else {}
        former, moved = {}, []
        for row in rows.exclude(sentence_start=None):
            assert row.sentence
            former[str(row.pk)] = row.sentence
            row.sentence_start, row.sentence_end = known.get(str(row.pk)) or mover.moved(
                row.sentence
            )
            moved.append(row)
        update_columns(moved, ["sentence_start", "sentence_end"])
        correction.former_spans[name] = former
    Speech.objects.filter(pk=speech.pk).update(text=correction.text)
