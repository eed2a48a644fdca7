"""Scores a project's annotators from all their judgments, counted or not."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields

from django.db.models import Count

from annotation.models import Assignment, Audience, Project
from annotation.serving.quiz import QuizRecord
from annotation.snapshots.snapshot import Snapshot
from quality.models import Policy, Score
from quality.scoring.group_work import Surroundings, least_times, sentence_thresholds, work_of
from quality.scoring.separations import Two
from quality.stats.group import Finding, judge_group
from quality.stats.levels import Level, Reason, Thresholds

MEASURES = (
    "units",
    "answers",
    "peers",
    "kappa",
    "max_kappa",
    "consensus_kappa",
    "tests",
    "tests_failed",
    "test_failure",
    "accept_rate",
    "mean_seconds",
    "median_seconds",
    "shared_ip",
)


@dataclass(frozen=True)
class Scored:
    scores: list[Score]  # Unsaved, one for each member and audience with a judgment.
    alike: dict[Two, Reason]  # Those who are suspected or convicted of copying from each other.


def compute_scores(
    *, project: Project, snapshot: Snapshot, around: Surroundings, quizzes: Mapping[int, QuizRecord]
) -> Scored:
    settings = {field.name: getattr(project, field.name) for field in fields(Thresholds)}
    thresholds = Thresholds(**{name: of for name, of in settings.items() if of is not None})
    audiences = snapshot.judgments["audience"]
    skips = _count_skips(project)
    scores = []
    alike: dict[Two, Reason] = {}
    for audience in sorted(audiences.unique()):
        theirs = (audiences == audience).to_numpy()
        personal = sentence_thresholds(project, snapshot, theirs, thresholds)
        findings = judge_group(
            work_of(snapshot, theirs, around),
            thresholds,
            min_peers=project.min_peers,
            overlap=project.peer_overlap,
            personal=personal,
            least_times=least_times(project, snapshot, theirs),
        )
        for member, finding in findings.items():
            score = _score(finding, by_paper=project.policy == Policy.PAPER)
            score.member_id, score.audience = member, audience
            score.shared_payee = bool(around.payees.get(member))
            score.skips = skips.get((member, audience), 0)
            score.skip_rate = score.skips / (score.skips + score.units)
            alike |= {
                (member, other): why for other, why in finding.alike.items() if member < other
            }
            score.min_seconds = float(finding.least_seconds)
            if own := personal.get(member):
                score.min_accept_rate = own.min_accept_rate
            if audience == Audience.CROWD and member in quizzes:
                _add_quiz(score, quizzes[member], project.min_test_accuracy)
            scores.append(score)
    return Scored([*scores, *_without_work(snapshot, scores)], alike)


def _without_work(snapshot: Snapshot, scores: list[Score]) -> Iterator[Score]:
    """Someone whose work is all void or withdrawn starts afresh, and is no longer set aside."""
    had_work = snapshot.annulled[["member", "audience"]].itertuples(index=False, name=None)
    for member, audience in sorted(set(had_work) - {(of.member_id, of.audience) for of in scores}):
        yield Score(
            member_id=member,
            audience=audience,
            policy_level=Level.PENDING.value,
            paper_level=Level.PENDING.value,
            is_juror=False,
            is_proven=False,
            skip_rate=0.0,
            **dict.fromkeys(("units", "answers", "peers", "tests", "tests_failed"), 0),
        )


def _count_skips(project: Project) -> dict[tuple[int, str], int]:
    skipped = Assignment.objects.filter(
        member__project=project, state=Assignment.State.SKIPPED, unit__is_withdrawn=False
    )
    counts = skipped.values_list("member", "unit__batch__audience").annotate(Count("pk"))
    return {(member, audience): count for member, audience, count in counts}


def _score(finding: Finding, *, by_paper: bool) -> Score:
    untested = finding.paper_level_without_tests if by_paper else finding.level_without_tests
    return Score(
        policy_level=(finding.paper_level if by_paper else finding.level).value,
        reasons=list(map(asdict, finding.paper_reasons if by_paper else finding.reasons)),
        paper_level=finding.paper_level.value,
        paper_reasons=list(map(asdict, finding.paper_reasons)),
        is_juror=untested == Level.RELIABLE and finding.measures.answers > 0,
        is_proven=finding.proven,
        ring=finding.ring,
        suspected=finding.suspected and not by_paper,
        **{name: getattr(finding.measures, name) for name in MEASURES},
    )


def _add_quiz(score: Score, record: QuizRecord, least: float) -> None:
    score.quiz_units, score.quiz_units_passed = record.units, record.units_passed
    score.quiz_claims, score.quiz_claims_passed = record.claims, record.claims_passed
    score.fails_quiz = record.fails(least)
    if score.fails_quiz and score.policy_level != Level.UNRELIABLE:
        score.policy_level = Level.LOW_QUALITY.value
