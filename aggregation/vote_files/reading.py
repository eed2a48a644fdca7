"""Reads votes, whatever wrote them, into one shape."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from aggregation.vote_files import checks, guessing
from aggregation.vote_files.answers import are_our_labels, in_our_spelling
from aggregation.vote_files.details import count_rejected, mark_tests, number_pages, read_seconds
from aggregation.vote_files.header_rows import require_header
from aggregation.vote_files.labels import (
    MAYBE_MISSING,
    ascending,
    missing_among,
    read_labels,
    without,
)
from aggregation.vote_files.layout import find_shape
from aggregation.vote_files.platforms import COLUMNS, OWN_ANSWERS, REQUIRED
from aggregation.vote_files.remedies import Chosen, UnclearError, refusal
from aggregation.vote_files.shapes.shape import Shape, with_index_for_places
from aggregation.vote_files.sources import (
    Source,
    listed,
    open_votes,
    read_ids,
    refuse,
    require_cells,
)
from aggregation.vote_files.texts import as_categories, as_text, in_one_form, respell
from annotation.errors import InputError
from annotation.tables import Table
from annotation.wording import on_one_line, plural

LABELS_SHOWN = 12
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
    shape: str
    """How the votes are laid out, in words: "a Toloka export", "parallel lists"."""
    origins: Mapping[str, str]
    """For each of our columns that it has, where in the file that was found, in words."""
    is_anonymous: bool
    """Whether it omits who gave each vote. Its annotators are then seats, dealt at random."""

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
        items, people, labels = (self.compact[name].cat.categories for name in REQUIRED)
        names = listed(ascending(labels), LABELS_SHOWN)
        taken = "; ".join(f"{ours} from {origin}" for ours, origin in self.origins.items())
        return on_one_line(
            f"{self.name}: read as {self.shape}: {plural(len(self.compact), 'vote')} on "
            f"{plural(len(items), 'item')} by {plural(len(people), 'annotator')}, with "
            f"{plural(len(labels), 'label')} ({names}). Took {taken}."
        )

    def as_given(self, column: str, texts: pd.Series) -> pd.Series:
        """Turn items or labels back into the numbers or booleans that a DataFrame held."""
        if column not in self.typed:
            return texts
        values = self.typed[column].dropna().drop_duplicates()
        values.index = pd.Index(as_text(values))
        return texts.map(values) if texts.isin(values.index).all() else texts


def read_votes(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    with_set_aside: bool = False,
) -> VoteFile:
    """Read votes of any shape, or a platform's export. `columns` maps our names to its own.

    `with_set_aside` also reads the work that our own `answers` file marks as set aside or surplus.
    """
    chosen = {ours: str(theirs) for ours, theirs in (columns or {}).items()}
    if unknown := [ours for ours in chosen if ours not in COLUMNS]:
        raise InputError(
            f"{listed(unknown)} is not a column of ours. In --column OURS=THEIRS, "
            f"OURS is one of {', '.join(COLUMNS)}."
        )
    table = open_votes(source, chosen, encoding)
    if table.frame.empty:
        refuse(table, NO_VOTES)
    index = source.index if isinstance(source, pd.DataFrame) else None
    if index is None:
        require_header(table)
    read = partial(_read, table, index=index, with_set_aside=with_set_aside)
    try:
        return read(chosen)
    except UnclearError as error:
        raise refusal(table.name, error, chosen, lambda more: _agree(read(more))) from None


def _agree(file: VoteFile) -> bool:
    items, labels = (guessing.codes_of(file.compact[name]) for name in ("item", "label"))
    return guessing.agreement(items, labels) >= guessing.SOME_AGREEMENT


def _read(
    table: Table, chosen: Chosen, *, index: pd.Index | None, with_set_aside: bool
) -> VoteFile:
    """`index` is that of the DataFrame, if the table was one."""
    shape = find_shape(table, chosen, with_set_aside=with_set_aside)
    if index is not None:
        shape = with_index_for_places(shape, index)
    warnings = list(shape.table.warnings)
    shape, votes = _answered(shape, warnings)
    checks.check_labels(shape, votes, chosen)
    votes = _with_details(votes, shape, warnings)
    repeated = _is_repeated(votes)
    if repeated.any() and shape.platform is not OWN_ANSWERS:
        checks.check_repeats(shape, votes, repeated, chosen)
    checks.check_guessed_item(shape, chosen)
    warnings += checks.doubts(shape, votes)
    cells, platform = shape.table.frame, shape.platform
    if rejected := count_rejected(cells, platform):
        warnings.append(f"kept {plural(rejected, 'vote')} that {platform.name} marks as rejected")
    repeats = _expanded(votes[repeated])
    if len(repeats):
        warnings.append(
            f"dropped {plural(len(repeats), 'repeated vote')} and kept the annotator's last (the "
            f'first is by "{repeats["annotator"].iloc[0]}" on item "{repeats["item"].iloc[0]}")'
        )
        votes = _without_unused_values(votes[~repeated])
    if shape.is_anonymous:
        votes = _dealt_at_random(votes)
    return VoteFile(
        name=table.name,
        platform=platform.name,
        warnings=tuple(f"{table.name}: {warning}" for warning in warnings),
        compact=votes.reset_index(drop=True),
        repeats=repeats,
        typed={
            ours: cells[shape.columns[ours]]
            for ours in ("item", "label")
            if index is not None and _holds_numbers(cells[shape.columns[ours]])
        },
        shape=shape.name,
        is_anonymous=shape.is_anonymous,
        origins={
            ours: shape.origin_of(ours)
            for ours in COLUMNS
            if ours in votes and ours in shape.columns
        },
    )


def _dealt_at_random(votes: pd.DataFrame) -> pd.DataFrame:
    """A list may be sorted, and its first place would then pass for a person with a bias."""
    item, seat, label = (votes[name].cat.codes.to_numpy() for name in REQUIRED)
    by_label, lots = np.lexsort((label, item)), np.random.default_rng(0).random(len(votes))
    in_order = np.lexsort((seat, item))
    dealt = np.empty_like(seat)
    dealt[by_label] = seat[in_order][np.lexsort((lots, item[in_order]))]
    seats = votes["annotator"].cat.categories
    return votes.assign(annotator=pd.Categorical.from_codes(dealt, seats))


def _holds_numbers(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return pd.api.types.infer_dtype(values) in ("integer", "floating", "boolean")


def _answered(shape: Shape, warnings: list[str]) -> tuple[Shape, pd.DataFrame]:
    """The rows that have a label, and their three main columns."""
    table, found = shape.table, shape.columns
    votes = pd.DataFrame(
        {ours: _ids(table.frame[found[ours]], ours, warnings) for ours in ("item", "annotator")}
    )
    labels = read_labels(table.frame[found["label"]])
    is_empty = labels.isna().to_numpy()
    given = labels.cat.categories
    missing = sorted({*missing_among(given), *shape.gaps.intersection(given)})
    if missing and shape.platform is not OWN_ANSWERS:
        count = plural(int(labels.isin(missing).sum()), "cell")
        warnings.append(f"took {listed(missing)} for no answer, in {count}")
        labels = without(labels, missing)
    votes["label"] = labels
    answered = labels.notna().to_numpy()
    if not answered.any():
        refuse(table, f"holds no votes, since its column {shape.origin_of('label')} is empty.")
    if is_empty.any():
        warnings.append(
            f"skipped {plural(int(is_empty.sum()), 'row')} with no label "
            f"(the first is row {votes.index[is_empty][0]})"
        )
    if not answered.all():
        table = replace(table, frame=table.frame[answered])
        votes = _without_unused_values(votes[answered])
    headers = {ours: shape.origin_of(ours).strip('"') for ours in ("item", "annotator")}
    require_cells(table, votes, headers)
    return replace(shape, table=table), votes


def _ids(column: pd.Series, ours: str, warnings: list[str]) -> pd.Series:
    """Spellings that look the same are one id. Any other id stays exactly as it is written."""
    ids = read_ids(column)
    written = pd.Series(ids.cat.categories)
    if written.str.isascii().all():
        return ids
    plain = in_one_form(written)
    if not (is_twin := plain.duplicated(keep=False)).any():
        return ids
    warnings.append(
        f"took spellings of {listed(plain[is_twin].unique(), 3)} that differ only in a no-break "
        f"space, or in how an accent is stored, for one {ours}"
    )
    return respell(ids, lambda texts: texts.mask(is_twin, plain))


def _with_details(votes: pd.DataFrame, shape: Shape, warnings: list[str]) -> pd.DataFrame:
    cells, platform, found = shape.table.frame, shape.platform, shape.columns
    if (seconds := read_seconds(cells, platform, found, warnings)) is not None:
        votes["seconds"] = seconds
    if "page" in found:
        votes["page"] = number_pages(votes["annotator"], cells[found["page"]])
        if platform.times and seconds is not None:
            # A page's rows are stamped one by one, and the clock may tick in between.
            votes["seconds"] = seconds.groupby(votes["page"]).transform("max")
    if "ip" in found and (addresses := as_categories(cells[found["ip"]])).notna().any():
        votes["ip"] = addresses
    if "gold" in found:
        gold = read_labels(cells[found["gold"]])
        unchosen = gold.cat.categories.difference(votes["label"].cat.categories)
        missing = {*missing_among(unchosen), *unchosen[unchosen.str.casefold().isin(MAYBE_MISSING)]}
        if (gold := without(gold, missing)).notna().any():
            votes["gold"] = gold
    if are_our_labels(votes["label"].cat.categories):
        for name in votes.columns.intersection(["label", "gold"]):
            votes[name] = in_our_spelling(votes[name])
    return mark_tests(votes, cells, platform)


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
