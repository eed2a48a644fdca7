"""The user's own columns, which ride along on speeches and pairs to the exports."""

from collections.abc import Mapping

from annotation.models import Pair, Speech, TopicClaim
from annotation.tables.headers import is_spelling_of

Kept = Mapping[str, str]


def keep(holder: Speech | Pair | TopicClaim, columns: Kept | None) -> bool:
    """Add them to those that it has, and say whether that changes any."""
    stored = holder.kept or {}
    if not columns or columns.items() <= stored.items():
        return False
    holder.kept = {**stored, **columns}
    return True


def kept_as(ours: str, columns: Kept | None) -> str | None:
    """The value of the kept column that has the name of one of ours, if there is one."""
    named = (value for name, value in (columns or {}).items() if is_spelling_of(name, ours))
    return next(named, None)


def differing(one: Kept, other: Kept) -> list[str]:
    return [name for name in one if name in other and one[name] != other[name]]
