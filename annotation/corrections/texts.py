"""Corrects the text of a speech or a claim. Each judgment keeps the text that it was made on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import F, QuerySet

from annotation import limits, log
from annotation.corrections.timings import correct_cues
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
    ReferenceAnswer,
    Scheme,
    Speech,
    TextCorrection,
    Unit,
)
from annotation.planning.effects import Effect, replanning, trying
from annotation.sentences.moving import SentenceMover
from annotation.sentences.words import fingerprint
from annotation.transcripts.cues import Cue
from annotation.wording import plural

TEXTS_NAMED = 5
Part = TextCorrection.Part


class _Change(NamedTuple):
    target: Target
    part: str
    text: str

    @property
    def former_text(self) -> str:
        if isinstance(self.target, Pair):
            return self.target.claim if self.part == Part.TEXT else self.target.note
        return self.target.text if self.part == Part.TEXT else self.target.context


def correct_texts(
    *,
    project: Project,
    speeches: Mapping[int, str],
    claims: Mapping[int, str],
    contexts: Mapping[int, str] | None = None,
    notes: Mapping[int, str] | None = None,
    cues: Mapping[int, Sequence[Cue]] | None = None,
    answers_stand: bool,
    actor: Actor = COMMAND_LINE,
    dry_run: bool = False,
) -> Effect:
    """The new texts are by the ids of speeches and of pairs. One that is as stored is passed over.

    Unless the answers stand, they stop counting and the pairs are judged again. Without `cues`
    for a speech, the ones that it has are fitted to its new text.
    """
    with trying(project, dry_run=dry_run) as effect:
        changes = _changes(
            project,
            {Part.CONTEXT: contexts or {}, Part.TEXT: speeches},
            # A note finds its tests by the claim's former text, so it goes first.
            {Part.NOTE: notes or {}, Part.TEXT: claims},
        )
        if not changes:
            return effect
        touched = {of.speech_id if isinstance(of, Pair) else of.pk for of, _, _ in changes}
        effect.lines += _described(changes, answers_stand)
        with replanning(project, touched, effect):
            versions = _begin_versions(touched)
            for change in changes:
                target, part, text = change
                correction = TextCorrection(
                    project=project, part=part, text=text, answers_stand=answers_stand
                )
                if part != Part.TEXT:
                    _correct_aside(change, correction)
                elif isinstance(target, Pair):
                    _correct_claim(target, correction)
                else:
                    _correct_speech(target, correction)
                    effect.lines += correct_cues(target, correction, (cues or {}).get(target.pk))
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
            "The other speeches that have this claim keep the former text. To correct it in all of "
            "them, upload the corrected claims file instead."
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
            pair=correction.pair, part=correction.part, former_text__in=texts, text__in=texts
        ).exclude(answers_stand=answers_stand)
        if alike.exists():
            target = correction.pair or correction.speech
            effect.lines.append(
                f"{named(target)} keeps its {correction.part}. {_verdict(answers_stand)}"
            )
            with replanning(project, [correction.speech_id], effect):
                alike.update(answers_stand=answers_stand)
            log.record(project, actor, "Reconsidered a correction", str(effect))
    return effect


def _changes(
    project: Project,
    of_speeches: Mapping[str, Mapping[int, str]],
    of_pairs: Mapping[str, Mapping[int, str]],
) -> list[_Change]:
    """The new texts are by their part, and then by id."""
    pairs = Pair.objects.filter(speech__project=project).select_related("speech")
    kinds: list[tuple[QuerySet[Speech] | QuerySet[Pair], Mapping[str, Mapping[int, str]]]] = [
        (project.speeches.all(), of_speeches),
        (pairs.defer("speech__text", "speech__cues"), of_pairs),
    ]
    changes: list[_Change] = []
    for rows, parts in kinds:
        for part, texts in parts.items():
            stored = rows.in_bulk(texts)
            if len(stored) != len(texts):
                raise ConflictError(
                    "A speech or a claim that was to be corrected has been deleted."
                )
            changes += (_Change(stored[pk], part, text) for pk, text in sorted(texts.items()))
    return [change for change in changes if change.text != change.former_text]


def _described(changes: list[_Change], answers_stand: bool) -> Iterator[str]:
    for target, part, text in changes[:TEXTS_NAMED]:
        yield f"{named(target)} {'gets its new' if text else 'loses its'} {part}."
    if rest := len(changes[TEXTS_NAMED:]):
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
                ReferenceAnswer.objects.filter(pair__speech__in=alike),
                Unit.objects.filter(speech__in=alike),
            ):
                rows.filter(former_version=None).update(former_version=version)
        ours.update(version=F("version") + 1)
        versions |= dict(ours.values_list("pk", "version"))
    return versions


def _correct_aside(change: _Change, correction: TextCorrection) -> None:
    """A speech's context, or a claim's note. A test has the note of its pair."""
    target, correction.former_text = change.target, change.former_text
    if isinstance(target, Pair):
        correction.speech_id, correction.pair = target.speech_id, target
        tests = KnownAnswer.objects.filter(speech=target.speech_id, fingerprint=target.fingerprint)
        tests.update(note=change.text)
        Pair.objects.filter(pk=target.pk).update(note=change.text)
    else:
        correction.speech = target
        Speech.objects.filter(pk=target.pk).update(context=change.text)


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
        speech.corrections.filter(pair=None, part=Part.TEXT, former_text=correction.text)
        .order_by("pk")
        .last()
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
