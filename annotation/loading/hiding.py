"""A column that one load has kept from annotators must not reach them through the next."""

from collections.abc import Iterable, Sequence

from annotation.loading.contents import Contents
from annotation.loading.draft import Draft
from annotation.loading.kept import kept_as
from annotation.loading.report import Place, Report
from annotation.loading.rows import ClaimRow, SpeechRow
from annotation.models import Pair, Speech, TopicClaim


def check_nothing_kept_is_shown(draft: Draft, contents: Contents, report: Report) -> None:
    """Call it before the draft changes. A column that the user has chosen is shown on purpose."""
    columns: list[tuple[str, Sequence[SpeechRow | ClaimRow], Iterable[Speech | Pair | TopicClaim]]]
    columns = [
        ("topic", contents.speeches, draft.speeches.values()),
        ("context", contents.speeches, draft.speeches.values()),
        ("note", contents.claims, [*draft.topic_claims, *draft.pairs]),
    ]
    for ours, rows, stored in columns:
        showing = next((row for row in rows if getattr(row, ours)), None)
        if showing is None or ours in contents.chosen:
            continue
        if any(kept_as(ours, one.kept) and not getattr(one, ours) for one in stored):
            report.fault(
                Place(showing.place.file, None),
                f'an earlier load kept "{ours}" from annotators, and this one would show it. Keep '
                f"it again (--keep {ours}). To show it, give the column another name, and choose "
                f"that as the {ours} (--column {ours}=YOUR_COLUMN).",
            )
