"""Gives each annotator of a campaign a level and its reasons."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from annotation.errors import InputError
from quality.audit.campaign import Campaign
from quality.stats.explanations import explain
from quality.stats.group import Finding, judge_group
from quality.stats.kappa import MIN_PEERS, PEER_OVERLAP
from quality.stats.levels import Concern, Level, Reason, Thresholds
from quality.stats.missed_tests import is_faulty
from quality.stats.paper_policy import paper_level

CALIBRATED, PAPER = POLICIES = ("calibrated", "paper")
# Honest people differ in pace, but few are this much quicker than the rest.
RUSHING_SHARE = 1 / 3
ITEMS_IN_TABLE = 3  # The report names all of a reason's items.

# The first twelve are those of the server's export.
COLUMNS = {
    "annotator": "str",
    "audience": "str",
    "level": "str",
    "paper_level": "str",
    "reasons": "str",
    "units": "int64",
    "kappa": "float64",
    "max_kappa": "float64",
    "test_failure": "float64",
    "accept_rate": "float64",
    "mean_seconds": "float64",
    "shared_ip": "boolean",
    "set_aside": "bool",
    "consensus_kappa": "float64",
    "median_seconds": "float64",
    "ring": "Int64",
    "answers": "int64",
    "tests": "int64",
    "paper_reasons": "str",
    "suspected": "bool",
}


@dataclass(frozen=True)
class Verdicts:
    policy: str
    min_seconds: dict[str, float]
    """Under each policy."""
    findings: dict[int, Finding]
    table: pd.DataFrame
    """In `COLUMNS`, indexed by the annotators' codes."""

    @property
    def set_aside(self) -> list[int]:
        return self.table.index[self.table["set_aside"]].tolist()


def judge(campaign: Campaign, *, policy: str, min_seconds: float | None) -> Verdicts:
    if policy not in POLICIES:
        raise InputError(f'"{policy}" is not a policy. Choose {" or ".join(POLICIES)}.')
    least = _least_seconds(campaign, min_seconds)
    findings = judge_group(
        campaign.work,
        Thresholds(min_seconds=least[CALIBRATED]),
        min_peers=MIN_PEERS,
        overlap=PEER_OVERLAP,
    )
    for annotator, finding in findings.items():
        level, reasons = paper_level(finding.measures, Thresholds(min_seconds=least[PAPER]))
        reasons = reasons or [Reason(Concern.WITHIN_THRESHOLDS)]
        findings[annotator] = replace(finding, paper_level=level, paper_reasons=reasons)
        if campaign.file.is_anonymous:
            findings[annotator] = _unrated(finding)
    rows = [_row(campaign, annotator, found, policy) for annotator, found in findings.items()]
    table = pd.DataFrame(rows, index=list(findings), columns=list(COLUMNS)).astype(COLUMNS)
    return Verdicts(policy, least, findings, table)


def _unrated(finding: Finding) -> Finding:
    reasons = [Reason(Concern.NOT_A_PERSON)]
    return replace(
        finding,
        level=Level.PENDING,
        level_without_tests=Level.PENDING,
        paper_level=Level.PENDING,
        reasons=reasons,
        paper_reasons=reasons,
        ring=None,
        suspected=False,
    )


def doubtful_tests(campaign: Campaign, verdicts: Verdicts) -> pd.DataFrame:
    """`item`, `failed` and `answered` for each test that most reliable annotators failed."""
    jurors = [
        annotator
        for annotator, finding in verdicts.findings.items()
        if finding.level_without_tests == Level.RELIABLE and finding.measures.answers
    ]
    tests = campaign.work.tests[campaign.work.tests["annotator"].isin(jurors)]
    marks = tests.groupby("item")["failed"].agg(failed="sum", answered="size")
    marks = marks.loc[list(map(is_faulty, marks["failed"], marks["answered"]))]
    items = campaign.file.compact["item"].cat.categories
    return marks.set_axis(items.take(marks.index.tolist()).rename("item")).reset_index()


def item_names(reason: Reason, campaign: Campaign) -> list[str]:
    """The items that a reason points to, as the file names them."""
    return list(campaign.file.compact["item"].cat.categories.take(list(reason.items)))


def _in_words(reason: Reason, campaign: Campaign) -> str:
    words = explain(reason, campaign.names, item="item")
    if not reason.items:
        return words
    return f"{words} (see {', '.join(item_names(reason, campaign)[:ITEMS_IN_TABLE])})"


def _least_seconds(campaign: Campaign, chosen: float | None) -> dict[str, float]:
    """The paper's minimum is for reading a speech, and would convict everyone on a short task."""
    if chosen is not None:
        if not 0 <= chosen < math.inf:
            raise InputError(f"--min-seconds must be 0 or more, not {chosen}.")
        return dict.fromkeys(POLICIES, float(chosen))
    by_paper = float(Thresholds.min_seconds)
    timed = campaign.work.judgments.dropna(subset="seconds")
    if timed.empty:
        return dict.fromkeys(POLICIES, by_paper)
    usual = float(timed.groupby("annotator")["seconds"].median().median())
    return {CALIBRATED: min(by_paper, round(RUSHING_SHARE * usual, 1)), PAPER: by_paper}


def _row(campaign: Campaign, annotator: int, finding: Finding, policy: str) -> dict[str, object]:
    def worded(reasons: list[Reason]) -> str:
        return "; ".join(_in_words(reason, campaign) for reason in reasons)

    level = finding.paper_level if policy == PAPER else finding.level
    return {name: getattr(finding.measures, name, None) for name in COLUMNS} | {
        "annotator": campaign.names[annotator],
        "audience": "crowd",
        "level": level.value,
        "paper_level": finding.paper_level.value,
        "reasons": worded(finding.paper_reasons if policy == PAPER else finding.reasons),
        "paper_reasons": worded(finding.paper_reasons),
        "set_aside": level in (Level.LOW_QUALITY, Level.UNRELIABLE),
        "ring": finding.ring,
        "suspected": finding.suspected and policy != PAPER,
    }
