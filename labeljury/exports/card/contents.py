"""The card's account of what the files hold."""

from collections.abc import Iterator, Mapping

from annotation.task.definition import Task
from annotation.wording import plural
from labeljury.exports.card.markdown import code, plain, table
from labeljury.exports.rows import Dataset
from labeljury.exports.schemas import meaning_of
from labeljury.exports.splits import SHARES
from labeljury.exports.tables import Table

SOURCES = {
    "ruling": "An expert's ruling, made with the votes in view",
    "experts": "The votes of experts alone",
    "test": "A known answer",
    "votes": "The votes of the crowd and the channel of trusted annotators, pooled",
}


def summary_of(task: Task, tables: Mapping[str, Table]) -> str:
    """As plain text."""
    asked, texts = f"Answers to “{task.question}”", plural(tables["speeches"].rows, "text")
    if task.has_papers_labels:
        asked = "Whether a speech makes a claim"
        texts = plural(tables["speeches"].rows, "speech", "speeches")
    return (
        f"{asked}: {plural(tables['labels'].rows, 'labelled pair')} over {texts}, "
        f"with the {plural(tables['answers'].rows, 'answer')} behind them."
    )


def scope(dataset: Dataset) -> Iterator[str]:
    request = dataset.request
    limits = []
    if request.batch:
        limits.append(f"the batch {plain(request.batch)}")
    if request.audience:
        limits.append(f"the {request.audience}")
    if limits:
        yield (
            f"It is limited to {' and '.join(limits)}. Only those judgments vote; "
            "annotators' levels rest on all their work in the project."
        )


def files(dataset: Dataset, tables: Mapping[str, Table]) -> Iterator[str]:
    rows = [(f"`{of.file.name}`", of.rows, plain(of.contents)) for of in tables.values()]
    yield table(["File", "Rows", "Contents"], rows)
    yield (
        'Open a table with `datasets.load_dataset(FOLDER, "labels")`, and check the files with '
        "`sha256sum --check SHA256SUMS`. `croissant.json` describes them in Croissant."
    )
    if dataset.request.splits:
        has_topics = dataset.project.speeches.exclude(topic="").exists()
        yield f"No {'topic' if has_topics else 'text'} is in more than one of the splits."
    if dataset.request.file_format == "csv":
        yield (
            "Text that a spreadsheet would run as a formula has a leading `'`, which moves "
            "its sentence offsets by one. Read ids and labels as text: `007` and `7` differ."
        )


def labels(task: Task, labels: Table) -> Iterator[str]:
    if not labels.rows:
        yield "No pair has a label yet."
        return
    by_label, by_source = labels.counts["label"], labels.counts["source"]
    yield table(
        ["Label", "Pairs", "Share"],
        [(code(of), n, f"{n / labels.rows:.1%}") for of in task.answer_keys if (n := by_label[of])],
    )
    yield table(
        ["Source", "Pairs", "The label is"],
        [(f"`{of}`", n, meaning) for of, meaning in SOURCES.items() if (n := by_source[of])],
    )
    if votes := votes_for_a_pair(labels):
        yield votes
    if short := labels.counts["complete"][False]:
        yield f"The quota of judgments is not met for {plural(short, 'pair')}: see `complete`."


def votes_for_a_pair(labels: Table) -> str:
    pairs = {int(votes): n for votes, n in labels.counts["votes"].items() if votes}
    if not pairs:
        return ""
    least, most, voted = min(pairs), max(pairs), sum(pairs.values())
    lead = f"Votes on the whole text, for {plural(voted, 'pair')}:"
    if least == most:
        return f"{lead} {most:,} each."
    mean = sum(votes * n for votes, n in pairs.items()) / voted
    return f"{lead} from {least:,} to {most:,} each, and {mean:,.1f} on average."


def columns(tables: Mapping[str, Table]) -> Iterator[str]:
    for of in tables.values():
        if of.name not in SHARES:
            yield f"### {of.name}"
            rows = [(code(column.name), plain(meaning_of(column))) for column in of.schema]
            yield table(["Column", "Meaning"], rows)
