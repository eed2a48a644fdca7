"""The figures of a whole campaign, as `summary.json` holds them."""

from dataclasses import replace
from typing import Any

import pandas as pd

from quality.audit.campaign import Campaign
from quality.audit.judging import PAPER, Verdicts, doubtful_tests
from quality.stats.alpha import alpha_on_each_scale
from quality.stats.bootstrap import Estimate
from quality.stats.group_figures import group_figures
from quality.stats.kappa import MIN_PEERS, PEER_OVERLAP
from quality.stats.levels import Level

LEVELS = ("reliable", "pending", "low_quality", "unreliable")
FIGURES = ("kappa", "alpha", "high_agreement", "low_agreement", "positive")


def summarise(
    campaign: Campaign,
    verdicts: Verdicts,
    kappas: pd.DataFrame,
    *,
    method: str,
    labels_changed: int,
) -> dict[str, Any]:
    """Counts include tests, and agreement leaves them out. `None` marks what does not exist."""
    table, work = verdicts.table, campaign.work
    figures = of_counted = _figures(campaign, [])
    if verdicts.set_aside:
        of_counted = _figures(campaign, verdicts.set_aside)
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
        "counted": of_counted,
        "labels_changed": labels_changed,
        "doubtful_tests": doubtful_tests(campaign, verdicts).to_dict("records"),
        "missing": _missing(campaign, table, kappas, figures),
        "warnings": campaign.warnings,
        "file": campaign.file.name,
        "understood": campaign.file.understood,
        "platform": campaign.file.platform,
        "policy": verdicts.policy,
        "method": method,
        "scale": campaign.scale.kind,
        "positive_labels": campaign.positive,
        "min_seconds": verdicts.min_seconds,
        "references": [name for code, name in campaign.names.items() if code < 0],
    }


def _figures(campaign: Campaign, left_out: list[int]) -> dict[str, Any]:
    def kept(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~rows["annotator"].isin(left_out)]

    rows, work, as_given = kept(campaign.rows), campaign.work, campaign.as_given
    if left_out:
        work = replace(work, answers=kept(work.answers))
        as_given = campaign.coded(kept(campaign.answers)) if campaign.positive else work.coded
    figures = group_figures(work, min_peers=MIN_PEERS, overlap=PEER_OVERLAP)
    estimates: dict[str, Estimate] = {name: getattr(figures, name) for name in FIGURES}
    alphas = alpha_on_each_scale(as_given, campaign.scale.values)
    if campaign.scale.is_ordered:
        estimates["alpha"] = alphas[campaign.scale.kind]
    return {
        "annotators": rows["annotator"].nunique(),
        "items": rows["item"].nunique(),
        "answers": len(rows),
        **{name: estimate.value for name, estimate in estimates.items()},
        "alphas": {scale: estimate.value for scale, estimate in alphas.items()},
        "annotators_with_kappa": figures.annotators_with_kappa,
        "intervals": _intervals(estimates),
        "alpha_intervals": _intervals(alphas),
    }


def _intervals(estimates: dict[str, Estimate]) -> dict[str, list[float | None] | None]:
    return {name: None if of.low is None else [of.low, of.high] for name, of in estimates.items()}


def _tally(levels: pd.Series, policy: str) -> dict[str, int]:
    """The paper's policy has no pending level, except for votes that are nobody's."""
    counts = {level: int((levels == level).sum()) for level in LEVELS}
    if policy == PAPER and not counts[Level.PENDING]:
        del counts[Level.PENDING]
    return counts


def _missing(
    campaign: Campaign, table: pd.DataFrame, kappas: pd.DataFrame, figures: dict[str, Any]
) -> dict[str, str]:
    """Each measure that the file cannot give for anyone, with the cause."""
    overlap = f"over {PEER_OVERLAP} items with varied answers"
    in_pairs = "; kappas.csv has the kappa of each two annotators" if len(kappas) else ""
    alone = "no item has answers from two annotators, tests apart"
    unnamed = "no label was named with --positive"
    no_class = "every answer is a test" if campaign.positive else unnamed
    of_annotators = {
        "kappa": f"nobody has {MIN_PEERS} peers, each sharing {overlap}{in_pairs}",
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
