"""Plans claims: those that speeches share, and the pairs that they and a speech's own make."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from annotation.loading.claim_lists import ClaimList
from annotation.loading.draft import Draft, PairName
from annotation.loading.ids import derived_claim_key
from annotation.loading.kept import kept_as
from annotation.loading.likely_columns import Doubts, check_lists, check_named_ids
from annotation.loading.order import as_in_file, give_places
from annotation.loading.report import EMPTIED, ORDERS, OTHER_WORDS, NewText, Place, Report
from annotation.loading.rows import ClaimRow
from annotation.loading.shared_claims import FOR_ALL, SharedClaim, Side, plan_shared_claims
from annotation.loading.usage import Use
from annotation.models import Pair, Speech, TextCorrection, TopicClaim
from annotation.tables.structures import as_prose
from annotation.wording import plural, some_of


class _Stored(NamedTuple):
    key: str
    text: str
    note: str


def plan_claims(draft: Draft, rows: Sequence[ClaimRow], doubts: Doubts, report: Report) -> None:
    """Files may come in any order, in one load or several: the pairs end up the same."""
    speeches = draft.speeches
    check_named_ids(doubts, speeches, report)
    shared_rows, own_rows = _grouped(draft, rows, report)
    if not check_lists(doubts, speeches.values(), report):
        shared_rows.pop(FOR_ALL, None)
        report.unreadable.add("claims")
    shared = plan_shared_claims(draft, shared_rows, own_rows, report)

    lists = {
        s.pk: ClaimList(partial(Pair, speech=s, from_topic=True), report) for s in speeches.values()
    }
    for pair in draft.pairs:
        lists[pair.speech_id].index(pair)
    stored = {pair.pk: _Stored(pair.claim_key, pair.claim, pair.note) for pair in draft.pairs}
    from_topic = [pair for pair in draft.pairs if pair.from_topic]
    edited: list[Pair] = []
    left_out = []
    for speech in report.track(speeches.values(), "Pairing speeches with claims"):
        pairs = lists[speech.pk]
        of_topic = shared.get((speech.topic, speech.stance), []) if speech.topic else []
        of_all = shared.get(FOR_ALL, [])
        has_had = [
            *(() if speech.key in draft.new_to_their_side else of_topic),
            *(() if speech.pk < 0 else of_all),
        ]
        # It was given each of those once, so an admin has deleted the ones that it lacks.
        deleted = [one for one in has_had if one.former and not pairs.has(*one.former)]
        unwanted = {one.claim.fingerprint for one in deleted}
        wanted = [one for one in (*of_topic, *of_all) if one.claim.fingerprint not in unwanted]
        _pair_up(pairs, own_rows[speech.key], wanted)
        order = was = pairs.in_stored_order()
        if not draft.project.task.shuffle:
            order = _in_order(pairs, was, of_topic, of_all)
            if [pair for pair in order if pair.pk] != [pair for pair in was if pair.pk]:
                report.changed[ORDERS] += 1
        edited += give_places(was, order)
        left_out += [
            f"{claim.claim_key} of {speech}"
            for claim, row, _ in deleted
            if row and not pairs.has(claim.claim_key, claim.fingerprint)
        ]
        for pair, place in pairs.edited.items():
            if _may_edit(draft, speech, pair, place, stored[pair.pk], report):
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
    topics = {"", *(speech.topic for speech in speeches.values())}
    if strays := sorted({f'"{topic}"' for topic, _ in shared_rows if topic not in topics}):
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
) -> tuple[dict[Side, list[ClaimRow]], dict[str, list[ClaimRow]]]:
    """Those that speeches share by their topic and stance, and the others by their speech."""
    shared_rows = defaultdict(list)
    own_rows = defaultdict(list)
    for row in rows:
        if not row.speech:
            shared_rows[row.topic, row.stance].append(row)
        elif speech := draft.speech_named(row.speech, row.place, report):
            own_rows[speech.key].append(row)
    return shared_rows, own_rows


def _pair_up(
    pairs: ClaimList[Pair], own_rows: Sequence[ClaimRow], shared: Sequence[SharedClaim]
) -> None:
    for own in own_rows:
        pairs.take(own).from_topic = False
    pairs.warn_of_missed_corrections()
    for claim, row, _ in shared:
        pair = pairs.by_fingerprint.get(claim.fingerprint)
        # The speech's own list has the last word on the spelling and id of a claim in both.
        is_ours = (
            not pair or pair.from_topic or pair.claim_key == derived_claim_key(pair.fingerprint)
        )
        if row and is_ours:
            pair = pairs.merge(row)
        elif not pairs.has(claim.claim_key, claim.fingerprint):
            pair = pairs.add(claim.claim_key, claim.claim, claim.fingerprint)
        if pair and (row or not pair.pk):
            _inherit(pairs, pair, claim, row)


def _in_order(
    pairs: ClaimList[Pair],
    in_stored_order: Sequence[Pair],
    of_topic: Sequence[SharedClaim],
    of_all: Sequence[SharedClaim],
) -> list[Pair]:
    """The speech's own claims, then those of its topic, then the list for every speech."""

    def pairs_of(shared: Sequence[SharedClaim]) -> dict[str, Pair]:
        claims = (one.claim for one in shared)
        found = (
            pairs.by_key.get(of.claim_key, pairs.by_fingerprint.get(of.fingerprint))
            for of in claims
        )
        return {pair.claim_key: pair for pair in found if pair}

    from_topic = {key: pair for key, pair in pairs_of(of_topic).items() if pair.from_topic}
    shared = from_topic | pairs_of(of_all)
    own = [pair for pair in in_stored_order if pair.claim_key not in shared]
    return [*as_in_file(own, pairs.taken), *shared.values()]


def _inherit(pairs: ClaimList[Pair], pair: Pair, claim: TopicClaim, row: ClaimRow | None) -> None:
    """What the speech's own list says of the claim comes first."""
    if not pair.pk and pair.claim_key == claim.claim_key:
        pair.withdrawn_at, pair.withdrawal_reason = claim.withdrawn_at, claim.withdrawal_reason
    note, kept = claim.note, claim.kept
    if not pair.from_topic:
        own_note = "" if pair.note == kept_as("note", kept) else pair.note
        note, kept = own_note or note, {**(kept or {}), **(pair.kept or {})}
    if row is None:
        pair.note, pair.kept = note, kept or None
    else:
        pairs.describe(pair, row.place, note=note, kept=kept)


def _may_edit(
    draft: Draft, speech: Speech, pair: Pair, place: Place, stored: _Stored, report: Report
) -> bool:
    """A new text or note for a pair in a unit is noted as such, and so is the loss of a note."""
    if stored == (pair.claim_key, pair.claim, pair.note):
        return True
    new_text = partial(NewText, place, speech.key, stored.key, pair.pk)
    kept = kept_as("note", pair.kept)
    # A note that only moves to a kept column is not lost.
    is_lost = bool(stored.note) and not pair.note and as_prose(kept or "") != stored.note
    if is_lost:
        why = EMPTIED if kept is None else OTHER_WORDS
        report.new_texts.append(new_text(stored.note, "", why, TextCorrection.Part.NOTE))
    if not draft.usage.has(Use.PAIR_IN_BATCH, speech=speech.pk, pair=pair.pk):
        return True
    is_seen = draft.usage.has(Use.PAIR_SEEN_OR_A_TEST, speech=speech.pk, pair=pair.pk)
    obstacle = "annotators have already worked on it, or it serves as a test" if is_seen else ""
    if is_seen and pair.claim_key != stored.key:
        report.fault(
            place,
            f'this would change the id of claim "{stored.key}" ("{stored.text}") of speech '
            f'"{speech}", but {obstacle}. Restore its id.',
        )
        return False
    if pair.claim != stored.text:
        report.new_texts.append(new_text(stored.text, pair.claim, obstacle))
    if pair.note != stored.note and not is_lost:
        report.new_texts.append(
            new_text(stored.note, pair.note, obstacle, TextCorrection.Part.NOTE)
        )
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
            "To bring a shared claim back for one speech, load it with that speech_id."
        )
