"""What a file may say about a vote beside its label: its page, its time, whether it is a test."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from aggregation.vote_files.answers import passes
from aggregation.vote_files.platforms import Platform
from aggregation.vote_files.texts import as_categories, as_text
from annotation.wording import plural

TIME_FORMATS = ("%m/%d/%Y %H:%M:%S", "%m/%d/%y %H:%M:%S", "ISO8601")
# Neither matches 1,234, whose comma may separate thousands or decimals.
DECIMAL_COMMA = r"[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})|[0-9]{1,3}(?:[ .][0-9]{3})+,[0-9]+"
GROUPED = r"[0-9]{1,3}(?:(?:[ ,][0-9]{3})+\.[0-9]+|(?: [0-9]{3})+)"
TRUE = ("true", "t", "1", "1.0", "yes")


def read_seconds(
    cells: pd.DataFrame, platform: Platform, found: Mapping[str, str], warnings: list[str]
) -> pd.Series | None:
    if "seconds" in found:
        text = as_text(cells[found["seconds"]])
        seconds = _numbers(text)
    elif platform.times and all(name in cells for name in platform.times):
        started, text = (as_text(cells[name]) for name in platform.times)
        seconds = (_times(text) - _times(started)).dt.total_seconds()
    else:
        return None
    seconds = seconds.where(np.isfinite(seconds) & (seconds >= 0))
    if len(unread := text[seconds.isna() & (text != "")]):
        warnings.append(
            f"left out the time of {plural(len(unread), 'row')}, as unreadable or negative "
            f'(the first is row {unread.index[0]}: "{unread.iloc[0]}")'
        )
    return seconds if seconds.notna().any() else None


def _numbers(text: pd.Series) -> pd.Series:
    """Read numbers as any country writes them. One that could mean two things is missing."""
    written = pd.Series(text.unique()).astype("str")
    typed = written.str.normalize("NFKC")
    has_decimal_comma = typed.str.fullmatch(DECIMAL_COMMA)
    without_groups = typed.str.replace("[ .]", "", regex=True).str.replace(",", ".")
    plain = typed.mask(has_decimal_comma, without_groups)
    plain = plain.mask(typed.str.fullmatch(GROUPED), typed.str.replace("[ ,]", "", regex=True))
    if has_decimal_comma.any():  # Then the point in 1.234 may well separate thousands.
        plain = plain.mask(typed.str.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}"))
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    return text.map(numbers.set_axis(written)).astype(float)


def _times(text: pd.Series) -> pd.Series:
    times = pd.Series(pd.NaT, index=text.index, dtype="datetime64[us, UTC]")
    for time_format in TIME_FORMATS:
        if times.isna().any():
            parsed = pd.to_datetime(text, format=time_format, errors="coerce", utc=True)
            times = times.where(times.notna(), parsed.dt.as_unit("us"))
    return times


def number_pages(annotators: pd.Series, pages: pd.Series) -> pd.Series:
    """A number for each page of each annotator. A row that names no page is one of its own."""
    page = as_categories(pages).cat.codes.to_numpy(np.int64)
    page = np.where(page < 0, len(page) + np.arange(len(page)), page)
    key = annotators.cat.codes.to_numpy(np.int64) * 2 * len(page) + page
    return pd.Series(np.unique(key, return_inverse=True)[1], index=pages.index)


def is_true(column: pd.Series) -> pd.Series:
    return as_text(column).str.casefold().isin(TRUE)


def mark_tests(votes: pd.DataFrame, cells: pd.DataFrame, platform: Platform) -> pd.DataFrame:
    """Add `is_test` and `failed`, if there are tests. The platform's own flags outrank the gold."""
    flags = {
        ours: is_true(cells[theirs]) for ours, theirs in platform.flags.items() if theirs in cells
    }
    has_gold = failed = pd.Series(False, index=votes.index)
    if "gold" in votes:
        has_gold = votes["gold"].notna()
        tests = votes.loc[has_gold, ["label", "gold"]]
        wrong = [pair for pair in tests.drop_duplicates().itertuples(False) if not passes(*pair)]
        failed = failed.copy()
        failed[has_gold] = pd.MultiIndex.from_frame(tests).isin(wrong)
    is_test = flags.get("is_test", has_gold | flags.get("failed", False))
    if not is_test.any():
        return votes
    return votes.assign(is_test=is_test, failed=is_test & flags.get("failed", failed))


def count_rejected(cells: pd.DataFrame, platform: Platform) -> int:
    if platform.rejected is None or platform.rejected[0] not in cells:
        return 0
    column, value = platform.rejected
    return int((as_text(cells[column]).str.casefold() == value).sum())
