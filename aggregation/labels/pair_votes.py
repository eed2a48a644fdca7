"""The answers behind a few pairs' labels, for a person to read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotation.models import Audience, Judgment, Pair, Project, Question, Unit
from annotation.sentences.splitting import Span
from annotation.serving.annulments import VERSION_JUDGED, Annulments
from annotation.task.definition import UNANSWERED, Task


@dataclass(frozen=True)
class Vote:
    annotator: str
    audience: str
    label: str
    reason: str  # Why it does not count; empty if it does.
    evidence: list[Span]  # In the speech's text as it is now.
    former_version: int | None  # That of the speech when it was given, unless that is the latest.


@dataclass(frozen=True)
class Tally:
    """The votes that decide a pair: the experts', or without any the others'.

    They are the ones that an export's `n_` columns and `agreement` speak of.
    """

    counts: dict[str, int]
    by_experts: bool
    outvoted: int  # Other votes that count, but that the experts beat.
    uncounted: int
    agreement: float | None  # The share of the votes on the commonest side.

    @property
    def votes(self) -> int:
        return sum(self.counts.values())


def tally_of(task: Task, votes: Sequence[Vote]) -> Tally:
    counted = [vote for vote in votes if not vote.reason]
    of_experts = [vote for vote in counted if vote.audience == Audience.EXPERTS]
    counts = Counter(vote.label for vote in of_experts or counted)
    sides = Counter(task.sides[label] for label in counts.elements())
    return Tally(
        counts={label: counts[label] for label in task.answer_keys if counts[label]},
        by_experts=bool(of_experts),
        outvoted=len(counted) - counts.total(),
        uncounted=len(votes) - len(counted),
        agreement=round(max(sides.values()) / sides.total(), 12) if sides else None,
    )


def votes_on(project: Project, pairs: Sequence[Pair], *, name_field: str) -> dict[int, list[Vote]]:
    """Oldest first. An answer given while the pair served as a test is no vote, and is left out."""
    asked: dict[int, list[Any]] = defaultdict(list)
    # Given `test=None`, SQLite would read every question that is no test, through that index.
    questions = Question.objects.exclude(test__isnull=False).filter(
        pair__in=pairs, sentence_start=None, unit__kind=Unit.Kind.WORK
    )
    for unit, *question in questions.values_list(
        "unit", "position", "pair", "unit__batch", "unit__speech", "unit__batch__audience"
    ):
        asked[unit].append(question)
    judgments = Judgment.objects.filter(unit__in=questions.values("unit")).order_by(
        "unit__batch__imported", "-submitted_at", "-pk"
    )
    annulments = Annulments(project, {pair.speech_id for pair in pairs})
    votes: dict[int, list[Vote]] = {pair.pk: [] for pair in pairs}
    has_voted = set()
    for unit, name, letters, exclusion, evidence, version in judgments.values_list(
        "unit", f"member__{name_field}", "answers", "exclusion", "evidence", VERSION_JUDGED
    ):
        for position, pair, batch, speech, audience in asked[unit]:
            if letters[position] == UNANSWERED:
                continue
            [why] = annulments.of_answers(
                [(pair, None)], batch=batch, speech=speech, version=version
            )
            reason = why or exclusion or ("superseded" if (name, pair) in has_voted else "")
            wordings = annulments.wordings_of(speech)
            marked = [
                wordings.moved(Span(start, end), version, project.task.language)
                for at, start, end in evidence or []
                if at == position and not wordings.is_outdated(version)
            ]
            label = project.task.key_of_letter[letters[position]]
            votes[pair].insert(
                0, Vote(name, audience, label, reason, list(filter(None, marked)), version)
            )
            if not reason:
                has_voted.add((name, pair))
    return votes


def marked_sentences(votes: Sequence[Vote], text: str) -> list[tuple[str, int]]:
    """The counted votes' evidence, in the speech's order, with how many marked each sentence."""
    counts = Counter(span for vote in votes if not vote.reason for span in vote.evidence)
    return [(text[start:end], count) for (start, end), count in sorted(counts.items())]
