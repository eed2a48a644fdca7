"""Puts an audit's summary into words, for the terminal and for the report."""

from collections.abc import Mapping
from typing import Any

from annotation.wording import plural, some_of
from quality.audit.judging import PAPER

Summary = Mapping[str, Any]

CAPTIONS = {
    "reliable": "reliable",
    "pending": "pending",
    "low_quality": "low quality",
    "unreliable": "unreliable",
    "kappa": "kappa",
    "max_kappa": "max kappa",
    "test_failure": "test failure",
    "accept_rate": "accept rate",
    "mean_seconds": "judgment time",
    "shared_ip": "shared IP",
    "alpha": "Krippendorff's alpha",
    "high_agreement": "high agreement",
    "low_agreement": "low agreement",
    "positive": "positive items",
}


def in_sentences(summary: Summary) -> list[str]:
    policies = {summary["policy"]: summary["levels"], PAPER: summary["paper_levels"]}
    lines = [f"{summary['file']}: {size(summary)}."]
    for policy, levels in policies.items():
        counts = ", ".join(f"{count:,} {CAPTIONS[level]}" for level, count in levels.items())
        lines.append(f"Under {policy}: {counts}.")
    if summary["suspected"]:
        lines.append(suspicion(summary))
    lines.append(consequence(summary))
    if agreement := [name for name in ("kappa", "alpha") if summary[name] is not None]:
        lines.append(f"Agreement: {', '.join(f'{n} {summary[n]:.3f}' for n in agreement)}.")
    if "mean_seconds" not in summary["missing"]:
        lines.append(least_time(summary))
    return lines + [f"Missing: {names}, since {why}." for names, why in missing(summary)]


def size(summary: Summary) -> str:
    tests = f" ({summary['tests']:,} to tests, {summary['tests_failed']:,} of them wrong)"
    return (
        f"{plural(summary['answers'], 'answer')}{tests if summary['tests'] else ''} from "
        f"{plural(summary['annotators'], 'annotator')} on {plural(summary['items'], 'item')}"
    )


def consequence(summary: Summary) -> str:
    if not (set_aside := summary["answers"] - summary["counted"]["answers"]):
        return "Every answer counts toward the labels."
    return (
        f"Setting aside {plural(set_aside, 'answer')} ({set_aside / summary['answers']:.1%}) "
        f"changes {summary['labels_changed']:,} of {plural(summary['items'], 'label')}."
    )


def suspicion(summary: Summary) -> str:
    names = some_of(summary["suspected"])
    return (
        f"Suspected of copying, on too little evidence to convict: {names}. "
        "Suspicion sets no work aside."
    )


def least_time(summary: Summary) -> str:
    least, by_paper = (summary["min_seconds"][policy] for policy in (summary["policy"], PAPER))
    if least == by_paper:
        return f"The minimum time for a unit is {least:g} s. Set it with --min-seconds."
    return (
        f"The minimum time for a unit is {least:g} s, a third of the usual time here "
        f"({by_paper:g} s under paper). Set it with --min-seconds."
    )


def missing(summary: Summary) -> list[tuple[str, str]]:
    """The missing measures, grouped by their cause."""
    by_cause: dict[str, list[str]] = {}
    for name, why in summary["missing"].items():
        by_cause.setdefault(why, []).append(CAPTIONS[name])
    return [(", ".join(names), why) for why, names in by_cause.items()]
