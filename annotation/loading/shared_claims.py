"""Plans the claims that speeches share: those of a topic's side, and the list for every speech."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from annotation.limits import LIST_CLAIMS
from annotation.loading.claim_lists import ClaimList
from annotation.loading.draft import Draft
from annotation.loading.order import as_in_file, give_places
from annotation.loading.report import Place, Report
from annotation.loading.rows import ClaimRow
from annotation.models import TopicClaim

Side = tuple[str, str]  # A topic and a stance.
FOR_ALL: Side = ("", "")


class SharedClaim(NamedTuple):
    claim: TopicClaim
    row: ClaimRow | None  # If this load gives it.
    former: tuple[str, str] | None  # Its id and fingerprint before this load, unless it is new.


def plan_shared_claims(
    draft: Draft,
    rows: Mapping[Side, list[ClaimRow]],
    own_rows: Mapping[str, list[ClaimRow]],
    report: Report,
) -> dict[Side, list[SharedClaim]]:
    """Each side's claims, in their order."""
    stored = draft.topic_claims
    former = {claim.pk: (claim.claim_key, claim.fingerprint) for claim in stored}
    sides = {
        (topic, stance): ClaimList(
            partial(TopicClaim, project=draft.project, topic=topic, stance=stance), report
        )
        for topic, stance in [*rows, *((claim.topic, claim.stance) for claim in stored)]
    }
    for claim in stored:
        sides[claim.topic, claim.stance].index(claim)
    shared: dict[Side, list[SharedClaim]] = {}
    edited: list[TopicClaim] = []
    for side, claims in sides.items():
        for row in rows.get(side, []):
            claims.take(row)
        claims.warn_of_missed_corrections()
        order = was = claims.in_stored_order()
        if not draft.project.task.shuffle:
            order = as_in_file(was, claims.taken)
        edited += [*claims.edited, *give_places(was, order)]
        shared[side] = [
            SharedClaim(claim, claims.rows.get(claim.claim_key), former.get(claim.pk))
            for claim in order
        ]
        things = "claims for every speech" if side == FOR_ALL else "topic claims"
        report.changed[things] += len(claims.edited)
        report.added[things] += len(claims.new)
    draft.rows.update(edited)
    new = [claim for claims in sides.values() for claim in claims.new]
    draft.rows.create(new)
    draft.topic_claims = [*stored, *new]

    if listed := shared.get(FOR_ALL):
        others = [row for side in rows if side != FOR_ALL for row in rows[side]]
        others += (row for of_speech in own_rows.values() for row in of_speech)
        for place, message in _faults_of_list(draft, listed, others):
            report.fault(place, message)
            report.unreadable.add("claims")
            shared[FOR_ALL] = []
    return shared


def _faults_of_list(
    draft: Draft, listed: Sequence[SharedClaim], others: Sequence[ClaimRow]
) -> Iterator[tuple[Place, str]]:
    """One id for two claims of a speech would have the later one overwrite the earlier."""
    added = [one.row for one in listed if one.row and not one.former]
    if added and len(listed) > LIST_CLAIMS.value:
        yield (
            Place(added[0].place.file, None),
            f"has no column speech_id or topic, so {len(listed):,} claims would apply to every "
            f"speech, which is more than {LIST_CLAIMS}. If a column says which speech is meant, "
            "name it (--column speech_id=YOUR_COLUMN).",
        )
    by_key = {one.claim.claim_key: one for one in listed}
    for row in others:
        if (one := by_key.get(row.key)) and one.claim.fingerprint != row.fingerprint:
            yield (
                row.place,
                f'the claim id "{row.key}" is that of "{one.claim}", which applies to every '
                "speech. Give each claim its own id.",
            )
    for claim in (*draft.pairs, *(claim for claim in draft.topic_claims if claim.topic)):
        one = by_key.get(claim.claim_key)
        is_new_id = one and (not one.former or one.former[0] != claim.claim_key)
        if one and one.row and is_new_id and one.claim.fingerprint != claim.fingerprint:
            del by_key[claim.claim_key]
            yield (
                one.row.place,
                f'this claim would apply to every speech, but its id "{claim.claim_key}" is '
                f'already that of "{claim}". Give each claim its own id.',
            )
