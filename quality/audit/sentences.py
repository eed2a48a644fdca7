"""Puts an audit's summary into words, for the terminal and for the report."""

from collections.abc import Mapping
from typing import Any

from annotation.wording import plural, some_of
from quality.audit.judging import PAPER
from quality.stats.kappa_table import MOST_ANNOTATORS, MOST_PAIRS
from quality.stats.scales import NOMINAL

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
KAPPAS_CUT_SHORT = (
    f"kappas.csv stops at the {MOST_ANNOTATORS:,} most active annotators, and at the "
    f"{MOST_PAIRS:,} rows with the most shared items. All other figures cover everyone."
)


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
        figures = ", ".join(f"{name} {summary[name]:.3f}" for name in agreement)
        is_scaled = "alpha" in agreement and summary["scale"] != NOMINAL
        lines.append(f"Agreement: {figures}" + (f" ({summary['scale']})." if is_scaled else "."))
    if each := each_alpha(summary):
        lines.append(each)
    if "mean_seconds" not in summary["missing"]:
        lines.append(least_time(summary))
    if not summary["kappas_complete"]:
        lines.append(KAPPAS_CUT_SHORT)
    lines += [f"Missing: {names}, since {why}." for names, why in missing(summary)]
    if answer := summary["models_answer"]:
        others = [f"  {verdict}" for verdict in summary["verdicts"].values() if verdict != answer]
        lines += [answer, *others]
    return lines


def each_alpha(summary: Summary) -> str:
    """It is empty unless the labels are numbers, on which the scales give different figures."""
    alphas = summary["alphas"]
    if None in alphas.values() or len({round(alpha, 9) for alpha in alphas.values()}) == 1:
        return ""
    figures = ", ".join(f"{alpha:.4f} {scale}" for scale, alpha in alphas.items())
    return f"Krippendorff's alpha on each scale: {figures}."


def scale_note(summary: Summary) -> str | None:
    """For labels that are numbers, where no scale was given."""
    if not (each := each_alpha(summary)):
        return None
    return (
        f"The labels are numbers and no scale was given, so they were taken as nominal. {each} "
        "For ratings, give --scale ordinal or --scale interval"
    )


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
