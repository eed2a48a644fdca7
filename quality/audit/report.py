"""Prepares what `audit/report.html` shows. Figures are made text here, as filters need settings."""

from typing import Any

import pandas as pd

from annotation.wording import plural
from quality.audit import charts, sentences
from quality.audit.campaign import Campaign
from quality.audit.judging import PAPER, Verdicts, item_names
from quality.audit.language_models import ModelFindings
from quality.audit.report_tables import ABSENT, kappa_section, model_section
from quality.audit.sentences import CAPTIONS, Summary
from quality.audit.summary import LEVELS
from quality.stats.explanations import explain
from quality.stats.heat_map import heat_map
from quality.stats.heat_map_layout import lay_out
from quality.stats.kappa import PEER_OVERLAP
from quality.stats.levels import Level
from quality.stats.scales import NOMINAL, SCALES

MOST_ROWS = 1_000
GROUP_ROWS = {
    "annotators": ("Annotators", "{:,}"),
    "items": ("Items", "{:,}"),
    "answers": ("Answers", "{:,}"),
    "kappa": ("Mean kappa", "{:.2f}"),
    "alpha": ("Krippendorff's alpha", "{:.2f}"),
    "high_agreement": ("High agreement (majority ≥ 80%)", "{:.1%}"),
    "low_agreement": ("Low agreement (majority ≤ 60%)", "{:.1%}"),
    "positive": ("Positive items", "{:.1%}"),
}
MEASURES = {
    "answers": ("Answers", "{:,}"),
    "consensus_kappa": ("Kappa with consensus", "{:.2f}"),
    "kappa": ("Mean kappa", "{:.2f}"),
    "max_kappa": ("Max kappa", "{:.2f}"),
    "test_failure": ("Test failure", "{:.0%}"),
    "accept_rate": ("Accept rate", "{:.0%}"),
    "median_seconds": ("Median time", "{:,.0f} s"),
}


def report_context(
    campaign: Campaign,
    verdicts: Verdicts,
    summary: Summary,
    *,
    labels: pd.DataFrame,
    kappas: pd.DataFrame,
    models: ModelFindings | None,
) -> dict[str, Any]:
    table = verdicts.table
    # The worst come first, and among equals those who did the most.
    ranked = table.assign(rank=table["level"].map(LEVELS.index))
    ranked = ranked.sort_values(["rank", "answers"], ascending=False, kind="stable")
    set_aside, counted = ranked[ranked["set_aside"]], ranked[~ranked["set_aside"]]
    suspected, others = counted[counted["suspected"]], counted[~counted["suspected"]]
    measures = [name for name in MEASURES if table[name].notna().any()]
    rings = {annotator: finding.ring for annotator, finding in verdicts.findings.items()}
    chart = heat_map(campaign.work, overlap=PEER_OVERLAP, rings=rings)
    least = verdicts.min_seconds[verdicts.policy]
    return {
        "summary": summary,
        "headline": _headline(len(set_aside), len(table)),
        "size": sentences.size(summary),
        "consequence": sentences.consequence(summary),
        "unproven": _unproven(table[table["level"] == Level.PENDING], summary),
        "suspicion": summary["suspected"] and sentences.suspicion(summary),
        "uncounted_items": int((labels["source"] == "set_aside").sum()),
        "least_time": "median_seconds" in measures and sentences.least_time(summary),
        "missing": sentences.missing(summary),
        "level_bars": {
            verdicts.policy: _level_bar(summary["levels"]),
            PAPER: _level_bar(summary["paper_levels"]),
        },
        "group_rows": _group_rows(summary),
        "legend": [(level, CAPTIONS[level]) for level in summary["levels"]],
        "by_answers": charts.agreement_against(table, "answers", axis="answers"),
        "by_time": charts.agreement_against(
            table, "median_seconds", axis="median seconds a unit", limit=least
        ),
        "majorities": charts.majorities(campaign.work.coded),
        "layout": lay_out(chart, campaign.names),
        "on_map": len(chart.annotators),
        "kappas": kappa_section(kappas),
        "kappas_cut_short": not summary["kappas_complete"] and sentences.KAPPAS_CUT_SHORT,
        "models": models and model_section(models, is_ordered=campaign.scale.is_ordered),
        "headings": [MEASURES[name][0] for name in measures],
        "set_aside": _listing(set_aside, measures, campaign, verdicts),
        "suspected": _listing(suspected, measures, campaign, verdicts),
        "counted": [
            (
                CAPTIONS[level],
                _listing(others[others["level"] == level], measures, campaign, verdicts),
            )
            for level in (Level.PENDING, Level.RELIABLE)
        ],
    }


def _headline(set_aside: int, everyone: int) -> str:
    if not set_aside:
        return "No annotator is set aside"
    verb = "is" if set_aside == 1 else "are"
    return f"{set_aside:,} of {plural(everyone, 'annotator')} {verb} set aside"


def _unproven(annotators: pd.DataFrame, summary: Summary) -> str:
    if not (answers := int(annotators["answers"].sum() + annotators["tests"].sum())):
        return ""
    return (
        f"{answers / summary['counted']['answers']:.1%} of the counted answers come from "
        f"{plural(len(annotators), 'pending annotator')}, with too little evidence for or "
        "against them."
    )


def _level_bar(counts: dict[str, int]) -> list[dict[str, object]]:
    return [
        {"level": level, "caption": f"{count:,} {CAPTIONS[level]}", "count": count}
        for level, count in counts.items()
    ]


def _group_rows(summary: Summary) -> list[tuple[str, list[tuple[str, str]]]]:
    """Where the scales differ, alpha has a row for each."""
    groups, rows = (summary, summary["counted"]), []
    has_each = bool(sentences.each_alpha(summary))
    is_of_classes = summary["positive_labels"] and summary["scale"] == NOMINAL
    for name, (caption, form) in GROUP_ROWS.items():
        if name != "alpha" or is_of_classes or not has_each:
            cells = [_estimate(of[name], of["intervals"].get(name), form) for of in groups]
            rows.append((caption, cells))
        if name == "alpha" and has_each:
            for scale in SCALES:
                cells = [
                    _estimate(of["alphas"][scale], of["alpha_intervals"][scale], form)
                    for of in groups
                ]
                rows.append((f"{caption}, {scale}", cells))
    return rows


def _estimate(value: float | None, interval: list[float] | None, form: str) -> tuple[str, str]:
    if value is None:
        return "missing", ""
    return form.format(value), " to ".join(map(form.format, interval or ()))


def _listing(
    table: pd.DataFrame, measures: list[str], campaign: Campaign, verdicts: Verdicts
) -> dict[str, object]:
    def row(annotator: int, values: dict[Any, Any]) -> dict[str, object]:
        finding, differs = verdicts.findings[annotator], values["level"] != values["paper_level"]
        reasons = finding.paper_reasons if verdicts.policy == PAPER else finding.reasons
        return {
            "name": values["annotator"],
            "level": values["level"],
            "caption": CAPTIONS[values["level"]],
            "paper_caption": CAPTIONS[values["paper_level"]],
            "ring": finding.ring,
            "suspected": values["suspected"],
            "reasons": [
                (explain(reason, campaign.names, item="item"), item_names(reason, campaign))
                for reason in reasons
            ],
            "paper_reasons": differs and values["paper_reasons"],
            "figures": [
                ABSENT if pd.isna(values[name]) else MEASURES[name][1].format(values[name])
                for name in measures
            ],
        }

    shown = table.head(MOST_ROWS)
    return {
        "rows": list(map(row, shown.index, shown.to_dict("records"))),
        "count": f"{len(table):,}",
        "left_out": len(table) - len(shown),
    }
