"""Judges every annotator of one audience, under the paper's policy and the calibrated one.

The pairwise kappas give the paper's measures, and pick the suspects for the copy test. That test
leaves a consensus in which possible copiers share a vote. Each annotator's answers are then
compared with the consensus of the others, to find who is guessing.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from quality.stats import calibrated
from quality.stats.comparison import Agreement, Comparison, compare
from quality.stats.guessing import SkillLikelihoods, Skills, guessing_evidence, skill_likelihoods
from quality.stats.kappa import pairwise_kappas
from quality.stats.lapses import find_lapse
from quality.stats.levels import Concern, Level, Reason, Thresholds
from quality.stats.matches import find_matches
from quality.stats.measures import Measures
from quality.stats.measuring import take_measures
from quality.stats.paper_policy import paper_level
from quality.stats.rings import copying_reasons, number_rings
from quality.stats.suspects import MIN_SHARED
from quality.stats.work import GroupWork

# Of two who disagree, nothing says which one is guessing.
MIN_ANNOTATORS = 3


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
    # The annotators with whom they have a match of either strength, by ascending id.
    alike: tuple[int, ...]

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
) -> dict[int, Finding]:
    """A finding for each annotator who has a judgment. Some may have `personal` thresholds."""
    personal = personal or {}
    answers = work.coded
    kappas = pairwise_kappas(answers, overlap=min(overlap, MIN_SHARED - 1))
    measured = take_measures(work, kappas.peers(answers, overlap=overlap), min_peers=min_peers)
    fast_units = _count_fast_units(work, thresholds, personal)

    links, consensus = find_matches(answers, kappas, work.associates)
    copying, rings = copying_reasons(answers, links), number_rings(answers, links)

    comparison = compare(consensus)
    del consensus  # Frees its memory, which is of the size of the answers.
    likelihoods = skill_likelihoods(comparison, Skills.around(thresholds.min_kappa))
    without_tests, with_tests = _guessing_evidence(work, comparison, likelihoods)
    agreements, lapses = {}, {}
    for person, annotator in enumerate(answers.ids[: answers.n_annotators].tolist()):
        agreements[annotator] = comparison.agreement(comparison.units_of(person))
        lapses[annotator] = find_lapse(comparison, likelihoods, person)
    working = {who for who in agreements if calibrated.is_working(without_tests[who])}
    usual_agreement = median(agreements[who].share for who in working) if working else 1

    findings = {}
    for annotator, measures in measured.items():
        agreement = agreements.get(annotator, Agreement())
        others_working = len(working) - 1 if annotator in working else len(working)
        case = calibrated.Case(
            measures=replace(measures, consensus_kappa=agreement.kappa),
            agreement=agreement,
            guessing=with_tests.get(annotator, 0),
            lapse=lapses.get(annotator),
            copying=copying.get(annotator, []),
            same_payee=tuple(sorted(work.payees.get(annotator, ()))),
            fast_units=fast_units.get(annotator, 0),
            others_work=others_working > 0 and answers.n_annotators >= MIN_ANNOTATORS,
            usual_agreement=usual_agreement,
        )
        limits = personal.get(annotator, thresholds)
        findings[annotator] = _finding(
            case, without_tests.get(annotator, 0), limits, rings.get(annotator)
        )
    return findings


def _count_fast_units(
    work: GroupWork, usual: Thresholds, personal: Mapping[int, Thresholds]
) -> dict[Hashable, int]:
    """How many units each annotator did in less than their minimum time."""
    annotator, seconds = work.judgments["annotator"], work.judgments["seconds"]
    own_minimum = annotator.map({who: own.min_seconds for who, own in personal.items()})
    return annotator[seconds < own_minimum.fillna(usual.min_seconds)].value_counts().to_dict()


def _guessing_evidence(
    work: GroupWork, comparison: Comparison, likelihoods: SkillLikelihoods
) -> tuple[dict[int, float], dict[int, float]]:
    """The log likelihood ratio of guessing by each annotator's id, without tests and with."""
    ids = work.coded.ids.tolist()
    tests = work.tests
    if "is_vote" in tests:
        tests = tests[~tests["is_vote"].astype(bool)]
    marks = tests.groupby("annotator")["failed"].agg(["size", "sum"])
    taken, failed = marks.reindex(ids, fill_value=0).to_numpy(np.float64).T
    without_tests, with_tests = guessing_evidence(
        comparison,
        likelihoods,
        n_annotators=work.coded.n_annotators,
        passed=taken - failed,
        failed=failed,
    )
    return (
        dict(zip(ids, without_tests.tolist(), strict=True)),
        dict(zip(ids, with_tests.tolist(), strict=True)),
    )


def _finding(
    case: calibrated.Case, guessing_without_tests: float, limits: Thresholds, ring: int | None
) -> Finding:
    measures = case.measures
    untested = replace(measures, tests=0, tests_failed=0)
    charges = calibrated.charges(case, limits)
    untested_case = replace(case, measures=untested, guessing=guessing_without_tests)
    level = calibrated.level(case, charges, limits)
    by_paper, paper_reasons = paper_level(measures, limits)
    waiting = []
    if measures.units < limits.min_units:
        waiting = [Reason(Concern.FEW_UNITS, count=measures.units, total=limits.min_units)]
    return Finding(
        measures=measures,
        level=level,
        reasons=[*waiting, *charges, *calibrated.remarks(case, charges)],
        level_without_tests=calibrated.level(
            untested_case, calibrated.charges(untested_case, limits), limits
        ),
        paper_level=by_paper,
        paper_reasons=[*waiting, *paper_reasons] or [Reason(Concern.WITHIN_THRESHOLDS)],
        paper_level_without_tests=paper_level(untested, limits)[0],
        ring=ring,
        suspected=False,
        alike=tuple(sorted({who for why in case.copying for who in why.others if who >= 0})),
    )
