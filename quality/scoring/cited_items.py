"""The pairs that a score's reasons cite, so that an admin can look at the evidence itself."""

from dataclasses import dataclass
from typing import Any

from annotation.models import Batch, Judgment, Pair, Question
from annotation.snapshots.snapshot import place_of_item
from annotation.task.definition import UNANSWERED
from quality.models import Score, Separation
from quality.scoring.separations import evidence_of, separations_of
from quality.scoring.verdicts import ExplainedVerdict


@dataclass(frozen=True)
class CitedItem:
    pair: Pair
    sentence: str  # Empty if it was judged against the whole speech.
    answer: str  # The annotator's latest.


@dataclass(frozen=True)
class CitedReason:
    reason: str
    items: list[CitedItem]


def cited_reasons(row: ExplainedVerdict) -> list[CitedReason]:
    score = row.verdict.score
    items = _cited_items(score, score.reasons)
    if score.fails_quiz:  # That reason comes ahead of the score's own.
        items.insert(0, [])
    return list(map(CitedReason, row.reasons, items))


def cited_separations(score: Score) -> list[tuple[Separation, CitedReason]]:
    """Those of the score's member, each with the evidence that caused it."""
    separations = list(separations_of(score.member))
    items = _cited_items(score, [separation.evidence for separation in separations])
    return [
        (separation, CitedReason(evidence_of(separation), cited))
        for separation, cited in zip(separations, items, strict=True)
    ]


def _cited_items(score: Score, reasons: list[dict[str, Any]]) -> list[list[CitedItem]]:
    cited = [[place_of_item(item) for item in why.get("items", ())] for why in reasons]
    pair_ids = {pair for places in cited for pair, _ in places}
    pairs = Pair.objects.select_related("speech", "label").in_bulk(pair_ids)
    questions = list(Question.objects.filter(pair__in=pair_ids, test=None))
    theirs = Judgment.objects.filter(
        member=score.member_id,
        unit__in={question.unit_id for question in questions},
        unit__batch__audience=score.audience,
    ).exclude(unit__batch__state=Batch.State.VOID)
    task, found = score.member.project.task, {}
    for unit, letters in theirs.order_by("pk").values_list("unit", "answers"):
        for asked in questions:
            if asked.unit_id == unit and asked.pair_id and letters[asked.position] != UNANSWERED:
                pair = pairs[asked.pair_id]
                sentence = pair.speech.text[slice(*asked.sentence)] if asked.sentence else ""
                answer = task.key_of_letter[letters[asked.position]]
                found[pair.pk, asked.sentence_start] = CitedItem(pair, sentence, answer)
    return [[found[place] for place in places if place in found] for places in cited]
