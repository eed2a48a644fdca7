"""Judges every annotator of one audience, under the paper's policy and the calibrated one.

The pairwise kappas give the paper's measures, and pick the candidates for the copy test. That test
leaves a consensus in which possible copiers share a vote. Each annotator's answers are then
compared with the consensus of the others, to find who is guessing.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from quality.stats import calibrated
from quality.stats.candidates import MIN_SHARED
from quality.stats.comparison import compare
from quality.stats.guesswork import Guesswork, judge_guesswork
from quality.stats.kappa import PairwiseKappas
from quality.stats.levels import Concern, Level, Reason, Thresholds
from quality.stats.matches import find_matches
from quality.stats.measures import Measures
from quality.stats.measuring import take_measures
from quality.stats.paper_policy import paper_level
from quality.stats.peers import sum_up_peers
from quality.stats.rings import copying_reasons, look_alikes, number_rings
from quality.stats.work import GroupWork


@dataclass(frozen=True)
class Finding:
    """`level` and `reasons` are the calibrated policy's. Each list has at least one reason."""

    measures: Measures
    level: Level
    reasons: list[Reason]
    level_without_tests: Level
    paper_level: Level
    paper_reasons: list[Reason]
    paper_level_without_tests: Level
    ring: int | None
    # Whether there are signs that they copy, from an annotator or a reference, too few to convict.
    suspected: bool
    # The annotators with whom they have a match of either strength, each with its evidence.
    alike: Mapping[int, Reason]
    least_seconds: float  # What the calibrated policy holds their median time against.

    @property
    def proven(self) -> bool:
        """Whether the evidence shows that they work, and nothing is held against them."""
        return self.level == Level.RELIABLE


def judge_group(
    work: GroupWork,
    thresholds: Thresholds,
    *,
    min_peers: int,
    overlap: int,
    personal: Mapping[int, Thresholds] | None = None,
    least_times: "pd.Series[float] | None" = None,
) -> dict[int, Finding]:
    """A finding for each annotator who has a judgment. Some may have `personal` thresholds.

    `least_times` take the place of `min_seconds` for some judgments, in the calibrated policy.
    """
    personal = personal or {}
    answers = work.coded
    kappas = PairwiseKappas(answers, overlap=min(overlap, MIN_SHARED - 1))
    peers = sum_up_peers(kappas.of_peers(overlap), answers.n_people)
    measured = take_measures(work, peers, min_peers=min_peers)
    fast_units, least_seconds = _pace(work, thresholds, personal, least_times)

    matches, consensus = find_matches(answers, kappas, work.associates)
    copying = copying_reasons(answers, matches)
    rings, alike = number_rings(answers, matches), look_alikes(answers, matches)

    comparison = compare(consensus)
    del consensus  # Frees its memory, which is of the size of the answers.
    with_tests, without_tests = judge_guesswork(comparison, work.tests, thresholds)

    findings = {}
    for annotator, measures in measured.items():
        limits = personal.get(annotator, thresholds)
        guesswork = with_tests.get(annotator, Guesswork())
        case = calibrated.Case(
            measures=replace(measures, consensus_kappa=guesswork.agreement.kappa),
            guesswork=guesswork,
            copying=copying.get(annotator, []),
            same_payee=tuple(sorted(work.payees.get(annotator, ()))),
            fast_units=fast_units.get(annotator, 0),
            least_seconds=least_seconds.get(annotator, limits.min_seconds),
        )
        findings[annotator] = _finding(
            case,
            without_tests.get(annotator, guesswork),
            limits,
            ring=rings.get(annotator),
            alike=alike.get(annotator, {}),
        )
    return findings


def _pace(
    work: GroupWork,
    usual: Thresholds,
    personal: Mapping[int, Thresholds],
    least_times: "pd.Series[float] | None",
) -> tuple[dict[Hashable, int], dict[Hashable, float]]:
    """How many units each annotator did in under their least time, and its median."""
    timed = work.judgments.dropna(subset="seconds")
    annotator = timed["annotator"]
    own = annotator.map({who: limits.min_seconds for who, limits in personal.items()})
    least = own.astype(float).fillna(usual.min_seconds)
    if least_times is not None:
        least.update(least_times)
    fast_units = annotator[timed["seconds"] < least].value_counts()
    return fast_units.to_dict(), least.groupby(annotator).median().to_dict()


def _finding(
    case: calibrated.Case,
    without_tests: Guesswork,
    limits: Thresholds,
    *,
    ring: int | None,
    alike: Mapping[int, Reason],
) -> Finding:
    measures = case.measures
    untested = replace(measures, tests=0, tests_failed=0)
    charges = calibrated.charges(case, limits)
    untested_case = replace(case, measures=untested, guesswork=without_tests)
    level = calibrated.level(case, charges, limits)
    by_paper, paper_reasons = paper_level(measures, limits)
    waiting = []
    if measures.units < limits.min_units:
        waiting = [Reason(Concern.FEW_UNITS, count=measures.units, total=limits.min_units)]
    # Lists show an annotator's first reason, which is therefore the gravest.
    suspicions = [] if charges else calibrated.suspicions(case)
    rest = [why for why in calibrated.remarks(case, charges) if why not in suspicions]
    return Finding(
        measures=measures,
        level=level,
        reasons=[*suspicions, *waiting, *charges, *rest],
        level_without_tests=calibrated.level(
            untested_case, calibrated.charges(untested_case, limits), limits
        ),
        paper_level=by_paper,
        paper_reasons=[*waiting, *paper_reasons] or [Reason(Concern.WITHIN_THRESHOLDS)],
        paper_level_without_tests=paper_level(untested, limits)[0],
        ring=ring,
        suspected=calibrated.is_suspected(case),
        alike=alike,
        least_seconds=case.least_seconds,
    )
