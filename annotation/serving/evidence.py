"""The sentences that annotators marked in support of a claim."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext

from annotation.db.chunks import in_chunks
from annotation.errors import InputError
from annotation.models import (
    Assignment,
    Judgment,
    Project,
    Question,
    Scheme,
    Speech,
    TextCorrection,
    Unit,
)
from annotation.sentences.splitting import Span, split_sentences
from annotation.serving.annulments import VERSION_JUDGED
from annotation.serving.served_unit import ServedUnit
from annotation.serving.wordings import Wordings, text_shown
from annotation.task.definition import Task
from annotation.transcripts.cues import seconds_of

# Claim key -> places in the list that `split_sentences` gives.
Marks = Mapping[str, Sequence[int]]


def takes_evidence(project: Project, unit: Unit) -> bool:
    return project.evidence and unit.batch.scheme == Scheme.SPEECH


def check_marks(
    marks: Marks, *, assignment: Assignment, served: ServedUnit
) -> list[tuple[int, int, int]]:
    """The marks as a judgment keeps them. A test takes them exactly as a claim does."""
    if not any(marks.values()):
        return []
    unit = assignment.unit
    if unit.batch.scheme != Scheme.SPEECH:
        raise InputError(gettext("A sentence-level unit takes no evidence. Leave it out."))
    positions = {line.key: position for position, line in enumerate(served.in_stored_order)}
    if unknown := [key for key in marks if key not in positions]:
        raise InputError(
            gettext("These keys of the evidence are not items of this unit: %(keys)s.")
            % {"keys": _some(unknown)}
        )
    spans = split_sentences(text_shown(assignment, unit.speech), assignment.language)
    if not spans:
        raise InputError(gettext("A recording without a text takes no evidence. Leave it out."))
    if beyond := [k for k, marked in marks.items() if not all(0 <= n < len(spans) for n in marked)]:
        raise InputError(
            gettext(
                "Sentences are numbered from 0 to %(last)s. The evidence of these items names "
                "another: %(keys)s."
            )
            % {"last": len(spans) - 1, "keys": _some(beyond)}
        )
    return sorted({(positions[key], *spans[n]) for key, marked in marks.items() for n in marked})


def refuse_needless(task: Task, marks: Marks, answers: Mapping[str, str]) -> None:
    if keys := [
        key
        for key, marked in marks.items()
        if marked and not (key in answers and task.takes_evidence(answers[key]))
    ]:
        message = gettext("The answers to these items take no evidence: %(keys)s.")
        raise InputError(message % {"keys": _some(keys)})


def _some(keys: Sequence[str], shown: int = 5) -> str:
    return ", ".join([*keys[:shown], "…"] if len(keys) > shown else keys)


class EvidenceSpan(NamedTuple):
    """One marked sentence: `text[start:end]`, in code points.

    That is the speech's text now, or the one that was judged if it has to be judged again.
    """

    judgment: int
    member: int
    batch: str
    speech_id: str
    claim_id: str
    claim: str
    label: str  # The annotator's own answer.
    start: int
    end: int
    sentence: str
    start_seconds: float | None  # In the recording, if the text is a timed transcript.
    end_seconds: float | None
    is_test: bool
    exclusion: str  # The judgment's; empty if it counts.


def evidence_spans(task: Task, judgments: QuerySet[Judgment]) -> Iterator[EvidenceSpan]:
    """Stream by judgment, question and offset. Read inside one `consistent_read`."""
    ids = list(judgments.filter(evidence__isnull=False).order_by("pk").values_list("pk", flat=True))
    for chunk in in_chunks(ids, 200):
        marked = Judgment.objects.filter(pk__in=chunk).select_related("unit__batch").order_by("pk")
        versions = dict(marked.values_list("pk", VERSION_JUDGED))
        speeches = Speech.objects.in_bulk({judgment.unit.speech_id for judgment in marked})
        asked = Question.objects.filter(unit__in={judgment.unit_id for judgment in marked})
        questions = {(q.unit_id, q.position): q for q in asked.select_related("pair", "test")}
        corrections = defaultdict(list)
        for correction in TextCorrection.objects.filter(speech__in=speeches):
            corrections[correction.speech_id].append(correction)
        wordings = {speech: Wordings(corrections[speech]) for speech in speeches}
        for judgment in marked:
            unit = judgment.unit
            speech = speeches[unit.speech_id]
            of_speech, version = wordings[speech.pk], versions[judgment.pk]
            is_outdated = of_speech.is_outdated(version)
            text = of_speech.text_at(version, latest=speech.text) if is_outdated else speech.text
            cues = of_speech.cues_at(version if is_outdated else None, speech)
            for position, *span in judgment.evidence or []:
                found = (
                    Span(*span)
                    if is_outdated
                    else of_speech.moved(Span(*span), version, task.language)
                )
                if found is None:
                    continue
                start, end = found
                start_seconds, end_seconds = seconds_of(found, cues)
                question = questions[unit.pk, position]
                claim = question.pair or question.test
                assert claim is not None
                yield EvidenceSpan(
                    judgment=judgment.pk,
                    member=judgment.member_id,
                    batch=unit.batch.name,
                    speech_id=speech.key,
                    claim_id=claim.claim_key,
                    claim=claim.claim,
                    label=task.key_of_letter[judgment.answers[position]],
                    start=start,
                    end=end,
                    sentence=text[start:end],
                    start_seconds=start_seconds,
                    end_seconds=end_seconds,
                    is_test=bool(question.test) or unit.kind == Unit.Kind.TEST,
                    exclusion=judgment.exclusion,
                )
