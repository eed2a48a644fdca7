"""The user's own columns, which ride along on speeches and pairs to the exports."""

from collections.abc import Mapping

from annotation.models import Pair, Speech, TopicClaim

Kept = Mapping[str, str]


def keep(holder: Speech | Pair | TopicClaim, columns: Kept | None) -> bool:
    """Add them to those that it has, and say whether that changes any."""
    stored = holder.kept or {}
    if not columns or columns.items() <= stored.items():
        return False
    holder.kept = {**stored, **columns}
    return True


def differing(one: Kept, other: Kept) -> list[str]:
    return [name for name in one if name in other and one[name] != other[name]]
