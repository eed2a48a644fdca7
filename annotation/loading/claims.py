"""Plans claims: those of a topic, and the pairs that they and a speech's own claims make."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from annotation.loading.claim_lists import ClaimList
from annotation.loading.draft import Draft, PairName
from annotation.loading.ids import derived_claim_key
from annotation.loading.report import NewText, Place, Report
from annotation.loading.rows import ClaimRow
from annotation.loading.usage import Use
from annotation.models import Pair, Speech, TopicClaim
from annotation.wording import plural, some_of


def plan_claims(draft: Draft, rows: Sequence[ClaimRow], report: Report) -> None:
    """Files may come in any order, in one load or several: the pairs end up the same."""
    speeches = draft.speeches
    topic_rows, own_rows = _grouped(draft, rows, report)
    # By the ids and fingerprints that they have before the load edits them.
    stored_claims = defaultdict(list)
    for claim in draft.topic_claims:
        names = (claim.claim_key, claim.fingerprint)
        stored_claims[claim.topic, claim.stance].append((claim, names))
    sides = _plan_topic_claims(draft, topic_rows, report)

    lists = {
        s.pk: ClaimList(partial(Pair, speech=s, from_topic=True), report) for s in speeches.values()
    }
    for pair in draft.pairs:
        lists[pair.speech_id].index(pair)
    stored = {pair.pk: (pair.claim_key, pair.claim) for pair in draft.pairs}
    from_topic = [pair for pair in draft.pairs if pair.from_topic]
    edited, left_out = [], []
    for speech in report.track(speeches.values(), "Pairing speeches with claims"):
        pairs, side = lists[speech.pk], (speech.topic, speech.stance)
        has_had = () if speech.key in draft.new_to_their_side else stored_claims[side]
        # It was given each of those once, so an admin has deleted the ones that it lacks.
        deleted = {claim for claim, names in has_had if not pairs.has(*names)}
        _pair_up(pairs, own_rows[speech.key], topic_rows.get(side, []), sides.get(side), deleted)
        left_out += [
            f"{claim.claim_key} of {speech}"
            for claim in deleted
            if sides[side].is_given(claim) and not pairs.has(claim.claim_key, claim.fingerprint)
        ]
        for pair, place in pairs.edited:
            if _may_edit(draft, speech, pair, place, *stored[pair.pk], report):
                edited.append(pair)
                draft.pair_names[pair.pk] = PairName.of(pair)
                report.changed["pairs"] += 1
    draft.rows.update([*edited, *(pair for pair in from_topic if not pair.from_topic)])
    new = [pair for claims in lists.values() for pair in claims.new]
    draft.rows.create(new)
    draft.pairs += new
    draft.pair_names |= {pair.pk: PairName.of(pair) for pair in new}
    report.added["pairs"] += len(new)

    _warn_of_what_stays_out(draft, lists, sorted(left_out), report)
    topics = {speech.topic for speech in speeches.values()}
    if strays := sorted({f'"{topic}"' for topic, _ in topic_rows if topic not in topics}):
        report.warnings.append(
            f"{plural(len(strays), 'topic has', 'topics have')} claims but no speech yet "
            f"({some_of(strays, 3)}). Topics must match to the letter."
        )
    if bare := [speech.key for speech in speeches.values() if not lists[speech.pk].by_key]:
        report.warnings.append(
            f"{plural(len(bare), 'speech has', 'speeches have')} no claims yet ({some_of(bare)})."
        )


def _grouped(
    draft: Draft, rows: Sequence[ClaimRow], report: Report
) -> tuple[dict[tuple[str, str], list[ClaimRow]], dict[str, list[ClaimRow]]]:
    """Those of a topic by their topic and stance, and the others by their speech."""
    topic_rows = defaultdict(list)
    own_rows = defaultdict(list)
    for row in rows:
        if not row.speech:
            topic_rows[row.topic, row.stance].append(row)
        elif speech := draft.speech_named(row.speech, row.place, report):
            own_rows[speech.key].append(row)
    return topic_rows, own_rows


def _plan_topic_claims(
    draft: Draft, rows: Mapping[tuple[str, str], list[ClaimRow]], report: Report
) -> dict[tuple[str, str], ClaimList[TopicClaim]]:
    project, stored = draft.project, draft.topic_claims
    sides = {
        (topic, stance): ClaimList(
            partial(TopicClaim, project=project, topic=topic, stance=stance), report
        )
        for topic, stance in [*rows, *((claim.topic, claim.stance) for claim in stored)]
    }
    for claim in stored:
        sides[claim.topic, claim.stance].index(claim)
    for side, claims in sides.items():
        for row in rows.get(side, []):
            claims.merge(row)
        claims.warn_of_missed_corrections()
        report.changed["topic claims"] += len(claims.edited)
    draft.rows.update([claim for claims in sides.values() for claim, _ in claims.edited])
    new = [claim for claims in sides.values() for claim in claims.new]
    draft.rows.create(new)
    report.added["topic claims"] += len(new)
    return sides


def _pair_up(
    pairs: ClaimList[Pair],
    own_rows: Sequence[ClaimRow],
    topic_rows: Sequence[ClaimRow],
    side: ClaimList[TopicClaim] | None,
    deleted: Collection[TopicClaim],
) -> None:
    for row in own_rows:
        pairs.merge(row).from_topic = False
    pairs.warn_of_missed_corrections()
    unwanted = {claim.fingerprint for claim in deleted}
    for row in topic_rows:
        own = pairs.by_fingerprint.get(row.fingerprint)
        # The speech's own list has the last word on the spelling and id of a claim in both.
        is_ours = not own or own.from_topic or own.claim_key == derived_claim_key(row.fingerprint)
        if is_ours and row.fingerprint not in unwanted:
            pairs.merge(row)
    for claim in side.by_key.values() if side else ():
        if claim.fingerprint not in unwanted and not pairs.has(claim.claim_key, claim.fingerprint):
            pairs.add(claim.claim_key, claim.claim, claim.fingerprint)


def _may_edit(
    draft: Draft, speech: Speech, pair: Pair, place: Place, key: str, text: str, report: Report
) -> bool:
    """`key` and `text` are the stored ones. A new text for a pair in a unit is noted as such."""
    if not draft.usage.has(Use.PAIR_IN_BATCH, speech=speech.pk, pair=pair.pk):
        return True
    is_seen = draft.usage.has(Use.PAIR_SEEN_OR_A_TEST, speech=speech.pk, pair=pair.pk)
    obstacle = "annotators have already worked on it, or it serves as a test" if is_seen else ""
    if is_seen and pair.claim_key != key:
        report.fault(
            place,
            f'this would change the id of claim "{key}" ("{text}") of speech "{speech}", '
            f"but {obstacle}. Restore its id.",
        )
        return False
    if pair.claim != text:
        new = NewText(place, speech.key, key, pair.pk, text, pair.claim, obstacle)
        report.new_texts.append(new)
    return True


def _warn_of_what_stays_out(
    draft: Draft, lists: Mapping[int, ClaimList[Pair]], deleted: Sequence[str], report: Report
) -> None:
    withdrawn = [
        f"{pair.claim_key} of {speech}"
        for speech in draft.speeches.values()
        for pair in lists[speech.pk].by_key.values()
        if pair.withdrawn_at and lists[speech.pk].is_given(pair)
    ]
    if withdrawn:
        report.stay_withdrawn(withdrawn, "pair stays", "pairs stay")
    if deleted:
        report.warnings.append(
            f"{plural(len(deleted), 'pair stays', 'pairs stay')} deleted ({some_of(deleted)}). "
            "To bring a topic's claim back for one speech, load it with that speech_id."
        )
