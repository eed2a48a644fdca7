"""The figures of a whole campaign, as `summary.json` holds them."""

from dataclasses import replace
from typing import Any

import pandas as pd

from quality.audit.campaign import Campaign
from quality.audit.judging import PAPER, Verdicts, doubtful_tests
from quality.stats.bootstrap import Estimate
from quality.stats.group_figures import group_figures
from quality.stats.kappa import MIN_PEERS, PEER_OVERLAP
from quality.stats.levels import Level
from quality.stats.work import GroupWork

LEVELS = ("reliable", "pending", "low_quality", "unreliable")
FIGURES = ("kappa", "alpha", "high_agreement", "low_agreement", "positive")


def summarise(
    campaign: Campaign, verdicts: Verdicts, *, method: str, labels_changed: int
) -> dict[str, Any]:
    """Counts include tests, and agreement leaves them out. `None` marks what does not exist."""
    table, work = verdicts.table, campaign.work
    counted = campaign.rows[campaign.rows["annotator"].isin(table.index[~table["set_aside"]])]
    figures = _figures(campaign.rows, work)
    rings = table.groupby("ring")["annotator"]
    return {
        **figures,
        "tests": len(work.tests),
        "tests_failed": int(work.tests["failed"].sum()),
        "shared_ip": int(table["shared_ip"].sum()) if work.sharers else None,
        "levels": _tally(table["level"], verdicts.policy),
        "paper_levels": _tally(table["paper_level"], PAPER),
        "suspected": table.loc[table["suspected"], "annotator"].tolist(),
        "rings": [members.tolist() for _, members in rings],
        "counted": _figures(counted, replace(work, answers=counted[~counted["is_test"]])),
        "labels_changed": labels_changed,
        "doubtful_tests": doubtful_tests(campaign, verdicts).to_dict("records"),
        "missing": _missing(campaign, table, figures),
        "warnings": campaign.warnings,
        "file": campaign.file.name,
        "platform": campaign.file.platform,
        "policy": verdicts.policy,
        "method": method,
        "positive_labels": campaign.positive,
        "min_seconds": verdicts.min_seconds,
        "references": [name for code, name in campaign.names.items() if code < 0],
    }


def _figures(rows: pd.DataFrame, work: GroupWork) -> dict[str, Any]:
    figures = group_figures(work, min_peers=MIN_PEERS, overlap=PEER_OVERLAP)
    estimates: dict[str, Estimate] = {name: getattr(figures, name) for name in FIGURES}
    return {
        "annotators": rows["annotator"].nunique(),
        "items": rows["item"].nunique(),
        "answers": len(rows),
        **{name: estimate.value for name, estimate in estimates.items()},
        "annotators_with_kappa": figures.annotators_with_kappa,
        "intervals": {
            name: None if estimate.low is None else [estimate.low, estimate.high]
            for name, estimate in estimates.items()
        },
    }


def _tally(levels: pd.Series, policy: str) -> dict[str, int]:
    """The paper's policy has no pending level."""
    possible = [level for level in LEVELS if policy != PAPER or level != Level.PENDING]
    return {level: int((levels == level).sum()) for level in possible}


def _missing(campaign: Campaign, table: pd.DataFrame, figures: dict[str, Any]) -> dict[str, str]:
    """Each measure that the file cannot give for anyone, with the cause."""
    overlap = f"over {PEER_OVERLAP} items with varied answers"
    alone = "no item has answers from two annotators, tests apart"
    unnamed = "no label was named with --positive"
    no_class = "every answer is a test" if campaign.positive else unnamed
    of_annotators = {
        "kappa": f"nobody has {MIN_PEERS} peers, each sharing {overlap}",
        "max_kappa": f"no two annotators share {overlap}",
        "test_failure": "the file has no tests (a gold column)",
        "accept_rate": no_class,
        "mean_seconds": "the file has no times (a seconds column)",
        "shared_ip": "the file has no IP addresses (an ip column)",
    }
    of_group = {
        "alpha": alone if figures["high_agreement"] is None else "all answers are the same",
        "high_agreement": alone,
        "low_agreement": alone,
        "positive": no_class,
    }
    return {name: why for name, why in of_annotators.items() if table[name].isna().all()} | {
        name: why for name, why in of_group.items() if figures[name] is None
    }
