"""The card's account of how the labels were made, and of how good they are."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version

import pandas as pd

from aggregation.adjudication.accuracy import Accuracy, accuracy_captions
from aggregation.adjudication.spot_checks import result_of
from aggregation.labels.advice_table import advice_in_words
from annotation.models import Batch, Project, Scheme
from annotation.planning.progress import BatchStatus, progress_of
from annotation.task.definition import Task
from annotation.task.display import measured_on
from annotation.wording import plural
from labeljury.exports.card.markdown import code, plain, table
from labeljury.exports.rows import Dataset
from labeljury.exports.words import one_of
from quality.models import Policy

POLICIES: dict[str, str] = {
    Policy.CALIBRATED: "was set aside when statistical tests found guessing, rushing or copying",
    Policy.PAPER: "was set aside when it crossed a fixed threshold, as in Lavee et al. (2019)",
    Policy.OFF: "was measured, but set aside only by an admin or for a failed quiz",
}
THRESHOLDS = (
    "min_units min_seconds min_accept_rate max_accept_rate min_kappa max_kappa max_test_failure"
)
FIGURES = {
    "kappa": ("Mean of the annotators' Cohen's kappa", "{:z.2f}"),
    "alpha": ("Krippendorff's alpha", "{:z.2f}"),
    "high_agreement": ("Pairs with a majority of 80% or more", "{:.0%}"),
    "low_agreement": ("Pairs with a majority of 60% or less", "{:.0%}"),
}


def method(dataset: Dataset) -> Iterator[str]:
    project, task = dataset.project, dataset.task
    yield (
        f"The labels were aggregated by labeljury {version('labeljury')} with its method "
        f"`{project.method}`{_tolerance(project)}, {_steps(task)} "
        "Each annotator has one vote on a pair."
    )
    if dataset.advice is not None:
        yield from _advice(dataset.advice)
    if batches := list(dataset.request.batches(project)):
        yield table(
            ["Batch", "Audience", "Judgments for a pair", "Collected"],
            [(plain(of.name), of.audience, _quota(of), _collection(of)) for of in batches],
        )
        yield from _bad_ends(batches)
    if not all(batch.imported for batch in batches):
        tests = f"up to {project.hidden_tests}" if project.hidden_tests else "none"
        yield (
            f"By the latest settings, a page held up to {plural(project.max_claims, 'item')}, "
            f"{tests} of them hidden tests."
        )
    names = [name for name in THRESHOLDS.split() if task.has_positive or "accept" not in name]
    thresholds = ", ".join(f"`{name}={_number(getattr(project, name))}`" for name in names)
    yield (
        f"Under the policy `{project.policy}`, an annotator's work {POLICIES[project.policy]}. "
        f"Experts are never set aside automatically. The settings were {thresholds}."
    )


def _advice(table: pd.DataFrame) -> Iterator[str]:
    if (table["changed"] == 0).all() and not table["is_heeded"].any():
        yield "The advice of language models was turned on, but it changed no label."
        return
    yield (
        "**Language models advised these labels.** They cast no vote. Their answers were used to "
        "forecast people's votes, and that forecast was a prior for the labels whose source is "
        "`votes`. `label`, `tie` and the probabilities include it. `people_label`, the counts of "
        "votes and all figures of agreement do not. To evaluate a language model, use "
        "`people_label`: the advised label favours models like those that gave the advice."
    )
    yield plain(advice_in_words(table))


def _steps(task: Task) -> str:
    if not task.has_positive:
        return "in one step. A tie goes to the label that is listed last."
    side, sides = task.positive_name, (task.positive_keys, task.negative_keys)
    finer = [one_of(list(map(code, keys))) for keys in sides if len(keys) > 1]
    if not finer:
        return f"in one step. A tie goes to {code(task.positive_keys[0])}."
    return (
        f"in two steps: {side} or not, and then {', or else '.join(finer)} among the votes for "
        f"that side. A tie counts as {side} in the first step, and goes to the label that is "
        "listed last in the second."
    )


def _number(setting: float | None) -> str:
    return "auto" if setting is None else f"{setting:g}"


def _bad_ends(batches: list[Batch]) -> Iterator[str]:
    for progress in progress_of([batch for batch in batches if batch.state not in Batch.LIVE]):
        if progress.status not in (BatchStatus.COMPLETE, BatchStatus.IMPORTED):
            yield f"**Batch {plain(progress.batch.name)}.** {progress.status.meaning}"


def _tolerance(project: Project) -> str:
    return f" (tolerance {project.tolerance})" if project.method == "greedy-consensus" else ""


def _quota(batch: Batch) -> str:
    if batch.imported:
        return "As given"
    return f"Up to {batch.quota}, while in doubt" if batch.adaptive else str(batch.quota)


def _collection(batch: Batch) -> str:
    if batch.imported:
        return "Elsewhere, and imported"
    how = "A whole text at a time"
    if batch.scheme == Scheme.SENTENCE:
        how = f"A sentence at a time: {batch.get_sentences_display().lower()}"
    if batch.quiz_units:
        how += ", after a quiz"
    return f"{how}, from {batch.opened_at:%Y-%m-%d}"


def agreement(dataset: Dataset) -> Iterator[str]:
    if not (reports := dataset.results.reports):
        yield "There are no answers yet."
        return
    task, figures = dataset.task, dict(FIGURES)
    if task.has_positive:
        figures["positive"] = (f"Pairs {task.positive_name} by majority", "{:.0%}")
    yield (
        f"On {measured_on(task)}, without tests, and with 95% bootstrap intervals. "
        "A figure is missing where too few annotators overlap."
    )
    columns = {}
    for report in reports:
        columns[report.audience] = report.figures
        if report.counted_figures != report.figures:
            columns[f"{report.audience}, without work set aside"] = report.counted_figures
    if task.sides_are_ordered:
        figures["alpha"] = ("Krippendorff's alpha, ordinal", FIGURES["alpha"][1])
    counts = {"annotators": "Annotators", "items": "Pairs", "answers": "Answers"}
    rows = [[caption, *(of[name] for of in columns.values())] for name, caption in counts.items()]
    rows += [
        [caption, *(_estimate(of[name], form) for of in columns.values())]
        for name, (caption, form) in figures.items()
    ]
    yield table(["Measure", *columns], rows)


def _estimate(estimate: Mapping[str, float | None], form: str) -> str:
    if estimate["value"] is None:
        return ""
    if estimate["low"] is None:
        return form.format(estimate["value"])
    return f"{form} ({form} to {form})".format(estimate["value"], estimate["low"], estimate["high"])


def spot_checks(dataset: Dataset) -> Iterator[str]:
    """All are listed, so that nobody can draw samples until one flatters the labels."""
    results = [result_of(spot_check) for spot_check in dataset.project.spot_checks.order_by("pk")]
    if not any(result.answered for result in results):
        yield "No audit has estimated the accuracy of the labels."
        return
    yield (
        "Experts answered a random sample of the whole project's labels without seeing them or "
        "their votes. Accuracy is agreement with the expert, for the labels as they were at the "
        "draw, with an exact 95% interval."
    )
    measures = accuracy_captions(dataset.task)
    yield table(
        ["Drawn", "From labels", "Answered", *(f"Right on {measure}" for measure in measures)],
        [
            (
                f"{of.spot_check.drawn_at:%Y-%m-%d}",
                of.spot_check.population,
                of.answered,
                *map(_accuracy, of.accuracies),
            )
            for of in results
            if of.answered
        ],
    )


def _accuracy(of: Accuracy | None) -> str:
    return f"{of.share:.1%} ({of.low:.1%} to {of.high:.1%})" if of else ""
