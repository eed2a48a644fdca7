"""Reads votes, whatever wrote them, into one shape."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from aggregation.vote_files import label_studio
from aggregation.vote_files.answers import are_our_labels, in_our_spelling, single_answer
from aggregation.vote_files.details import count_rejected, mark_tests, number_pages, read_seconds
from aggregation.vote_files.layout import ALIASES, COLUMNS, REQUIRED, find_columns, recognise
from aggregation.vote_files.platforms import LABEL_STUDIO, TABULAR_EXPORTS, Platform
from aggregation.vote_files.sources import (
    Source,
    listed,
    open_table,
    read_ids,
    read_labels,
    refuse,
    require_cells,
)
from aggregation.vote_files.texts import as_categories, as_text
from annotation import limits
from annotation.errors import InputError
from annotation.tables import Table
from annotation.tables.building import with_built_columns
from annotation.tables.cells import lookalike_warnings
from annotation.wording import plural

KNOWN_HEADERS = (
    *COLUMNS,
    *ALIASES.values(),
    *label_studio.HEADERS,
    *(header for platform in TABULAR_EXPORTS for header in platform.headers),
)
NO_VOTES = "holds no votes. It needs at least one row with an item, an annotator and a label."


@dataclass(frozen=True)
class VoteFile:
    name: str
    platform: str
    """`plain`, or the name of the platform that exported it."""
    warnings: tuple[str, ...]
    """Each begins with the file's name."""
    compact: pd.DataFrame
    """`frame`, with its text as categoricals."""
    repeats: pd.DataFrame
    """The votes that a later one replaced, in the columns of `frame`."""
    typed: Mapping[str, pd.Series]
    """A DataFrame's item and label columns, where they are numbers or booleans."""

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each vote, in the file's order, numbered from 0.

        `item`, `annotator` and `label` are text. Only where the file gives them, there are also
        `seconds` (the page's time), `page` (a number for the rows that were submitted together),
        `ip`, `gold` (accepted answers, one a line), `is_test` and `failed`.
        """
        return _expanded(self.compact)

    @property
    def understood(self) -> str:
        """What was read, in a sentence or two that begin with the file's name."""
        sizes = (plural(len(self.compact[name].cat.categories), name) for name in REQUIRED)
        return f"{self.name}: read {plural(len(self.compact), 'vote')}: {', '.join(sizes)}."

    def as_given(self, column: str, texts: pd.Series) -> pd.Series:
        """Turn items or labels back into the numbers or booleans that a DataFrame held."""
        if column not in self.typed:
            return texts
        values = self.typed[column].dropna().drop_duplicates()
        values.index = pd.Index(as_text(values))
        return texts.map(values) if texts.isin(values.index).all() else texts


def read_votes(
    source: Source, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> VoteFile:
    """Read a plain file of votes or a platform's export. `columns` maps our names to its own."""
    chosen = {ours: str(theirs) for ours, theirs in (columns or {}).items()}
    if unknown := [ours for ours in chosen if ours not in COLUMNS]:
        raise InputError(
            f"{listed(unknown)} is not a column of ours. In --column OURS=THEIRS, "
            f"OURS is one of {', '.join(COLUMNS)}."
        )
    table = open_table(source, columns={*KNOWN_HEADERS, *chosen.values()}, encoding=encoding)
    platform = recognise(table)
    if label_studio.is_export(table):
        table, platform = label_studio.flatten(table), LABEL_STUDIO
    if table.frame.empty:
        refuse(table, NO_VOTES)
    table = replace(table, frame=with_built_columns(table.frame, chosen.values()))
    found = find_columns(table, platform, chosen)

    warnings = list(table.warnings)
    table, votes = _answered(table, found, warnings)
    votes = _with_details(votes, table.frame, platform, found, warnings)
    warnings += _doubts(votes)
    if rejected := count_rejected(table.frame, platform):
        warnings.append(f"kept {plural(rejected, 'vote')} that {platform.name} marks as rejected")
    repeated = _is_repeated(votes)
    repeats = _expanded(votes[repeated])
    if len(repeats):
        warnings.append(
            f"dropped {plural(len(repeats), 'repeated vote')} and kept the annotator's last (the "
            f'first is by "{repeats["annotator"].iloc[0]}" on item "{repeats["item"].iloc[0]}")'
        )
        votes = _without_unused_values(votes[~repeated])
    return VoteFile(
        name=table.name,
        platform=platform.name,
        warnings=tuple(f"{table.name}: {warning}" for warning in warnings),
        compact=votes.reset_index(drop=True),
        repeats=repeats,
        typed={
            ours: table.frame[found[ours]]
            for ours in ("item", "label")
            if _holds_numbers(table.frame[found[ours]])
        },
    )


def _holds_numbers(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return pd.api.types.infer_dtype(values) in ("integer", "floating", "boolean")


def _answered(
    table: Table, found: Mapping[str, str], warnings: list[str]
) -> tuple[Table, pd.DataFrame]:
    """The rows that have a label, and their three main columns."""
    votes = pd.DataFrame(
        {ours: read_ids(table.frame[found[ours]]) for ours in ("item", "annotator")}
    )
    votes["label"] = read_labels(table.frame[found["label"]])
    answered = votes["label"].notna().to_numpy()
    if not answered.any():
        refuse(table, f'holds no votes, since its column "{found["label"]}" is empty.')
    if not answered.all():
        warnings.append(
            f"skipped {plural(int((~answered).sum()), 'row')} with no label "
            f"(the first is row {votes.index[~answered][0]})"
        )
        table = replace(table, frame=table.frame[answered])
        votes = _without_unused_values(votes[answered])
    require_cells(table, votes, {ours: found[ours] for ours in ("item", "annotator")})
    if (n_labels := len(votes["label"].cat.categories)) > limits.LABELS.value:
        refuse(
            table,
            f'"{found["label"]}" has {n_labels:,} different values, more than {limits.LABELS}. '
            "If it is not the column of labels, name that with --column label=NAME.",
        )
    return table, votes


def _with_details(
    votes: pd.DataFrame,
    cells: pd.DataFrame,
    platform: Platform,
    found: Mapping[str, str],
    warnings: list[str],
) -> pd.DataFrame:
    if (seconds := read_seconds(cells, platform, found, warnings)) is not None:
        votes["seconds"] = seconds
    if "page" in found:
        votes["page"] = number_pages(votes["annotator"], cells[found["page"]])
        if platform.times and seconds is not None:
            # A page's rows are stamped one by one, and the clock may tick in between.
            votes["seconds"] = seconds.groupby(votes["page"]).transform("max")
    for ours, read in (("ip", as_categories), ("gold", read_labels)):
        if ours in found and (values := read(cells[found[ours]])).notna().any():
            votes[ours] = values
    if are_our_labels(votes["label"].cat.categories):
        for name in votes.columns.intersection(["label", "gold"]):
            votes[name] = in_our_spelling(votes[name])
    return mark_tests(votes, cells, platform)


def _doubts(votes: pd.DataFrame) -> Iterator[str]:
    """What is read as it stands, but may well be a slip."""
    for name in ("item", "annotator"):
        yield from lookalike_warnings(name, votes[name].cat.categories)
    labels = votes["label"].cat.categories
    plain = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if len(alike := labels[plain.duplicated(keep=False)]):
        yield (
            f"counts {listed(alike)} as different labels, though they differ only in case, "
            "Unicode form or a full stop"
        )
    if "gold" in votes:
        golds = votes["gold"].cat.categories
        answers = {single_answer(gold, two_steps=False) for gold in golds} - {None, *labels}
        if strange := sorted(gold for gold in answers if gold and not are_our_labels([gold])):
            yield f"has gold that nobody chose as a label: {listed(strange)}"
        n_golds = votes.groupby("item")["gold"].nunique()
        if len(torn := n_golds.index[n_golds > 1]):
            yield f"gives different gold for one item, so no rule learns from it: {listed(torn)}"


def _is_repeated(votes: pd.DataFrame) -> np.ndarray:
    item, annotator = (votes[name].cat.codes.to_numpy(np.int64) for name in ("item", "annotator"))
    key = item * (annotator.max() + 1) + annotator
    # Sorting is several times quicker than hashing, and most files have no repeats.
    if np.diff(np.sort(key)).all():
        return np.zeros(len(key), dtype=bool)
    return np.asarray(pd.Index(key).duplicated(keep="last"))


def _without_unused_values(votes: pd.DataFrame) -> pd.DataFrame:
    names = votes.select_dtypes("category").columns
    return votes.assign(**{name: votes[name].cat.remove_unused_categories() for name in names})


def _expanded(votes: pd.DataFrame) -> pd.DataFrame:
    names = votes.select_dtypes("category").columns
    return votes.astype(dict.fromkeys(names, "str")).reset_index(drop=True)
