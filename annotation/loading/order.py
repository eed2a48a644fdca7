"""The order of a list of claims, which a task that does not shuffle shows them in.

Claims stand in the order of their `place`, and then of their id. Places stay 0 for as long as
every load only adds to the end.
"""

from collections.abc import Sequence
from typing import TypeVar

from annotation.models import Pair, TopicClaim

Stored = TypeVar("Stored", Pair, TopicClaim)


def as_in_file(claims: Sequence[Stored], given: Sequence[Stored]) -> list[Stored]:
    """The claims, rearranged by a file that gives some of them, the new ones included.

    A file that gives all those in use sets their order. Any other only says where its new claims
    go: before the stored claim that follows them there, or else last.
    """
    by_key = {claim.claim_key: claim for claim in claims}
    in_file = dict.fromkeys(claim.claim_key for claim in given if claim.claim_key in by_key)
    order = [claim.claim_key for claim in claims if claim.pk or claim.claim_key not in in_file]
    if all(claim.claim_key in in_file or claim.withdrawn_at for claim in claims):
        stored_in_file = (key for key in in_file if by_key[key].pk)
        order = [next(stored_in_file) if key in in_file else key for key in order]
    place = len(order)
    for key in reversed(in_file):
        if by_key[key].pk:
            place = order.index(key)
        else:
            order.insert(place, key)
    return [by_key[key] for key in order]


def give_places(claims: Sequence[Stored], wanted: Sequence[Stored]) -> list[Stored]:
    """`claims` has the new ones last. Returns the stored ones whose place has changed."""
    if list(claims) == list(wanted):
        last = max((claim.place for claim in claims), default=0)
        for claim in claims:
            if not claim.pk:
                claim.place = last
        return []
    moved = [claim for place, claim in enumerate(wanted) if claim.pk and claim.place != place]
    for place, claim in enumerate(wanted):
        claim.place = place
    return moved
