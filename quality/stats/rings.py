"""Decides who copied, from the evidence of the copy test, and groups them into rings."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from quality.stats.blocs import components, vote_weights
from quality.stats.consensus import Consensus, fit_consensus
from quality.stats.copying import Mistakes, Suspects, copy_evidence, find_suspects, shared_mistakes
from quality.stats.kappa import Kappas
from quality.stats.levels import Concern, Reason
from quality.stats.work import Codes, Floats, Sheet

# What it takes to convict falls as the overlap grows from the first figure to the second. Short
# overlaps are many, and one misleading page can fill one, so honest people often match on them.
OVERLAPS, ODDS, MIN_REPEATED = (15, 100), (30, 15), (5, 3)
MIN_SHARE_REPEATED = 0.6
# Two of the best in a small group share many "mistakes". Unless nearly all their answers match,
# there must be clearly more of those than expected.
NEAR_IDENTICAL, SIGNIFICANCE = 0.95, 0.05
# In a small group the same few people judge every item, and their slips pass for the pair's. So
# a looser match needs this many times the odds, at these numbers of annotators.
GROUP_SIZES, CAUTION = (20, 60), (10, 1)
# Two who did much work have many chances to match on a page, so their overlap must be longer.
LEAST_PART, ALWAYS_ENOUGH = 0.05, 30
SUSPICIOUS_ODDS = 1  # Above these, two people go on sharing a vote.
LIKELIEST_SOURCE = 1 / 3
# Someone with under this share of their work in common with their ring may be its source.
SMALL_PART = 1 / 3
# With a single other opinion, two who agree against it may simply be right.
MIN_WITNESSES = 2
REASONS_EACH = 3


@dataclass(frozen=True)
class Link:
    """One side of a match. Between two annotators there is a link each way."""

    copier: int
    source: int
    rows: Codes  # The copier's, for the items that the two share.
    mistakes: Mistakes


@dataclass(frozen=True)
class Copiers:
    reasons: dict[int, list[Reason]]
    rings: dict[int, int]
    consensus: Consensus  # In which those who may be copying share a vote.


def find_copiers(sheet: Sheet, kappas: Kappas, sharers: Mapping[int, list[int]]) -> Copiers:
    """Answers cannot show who copied whom, so both are charged, unless one is plainly a source."""
    suspects = find_suspects(sheet, kappas)
    pairs = suspects.pairs
    prior = _log_prior(sheet, kappas, pairs, sharers)
    consensus = fit_consensus(sheet, vote_weights(sheet, kappas, suspects, suspects.twins))
    odds = prior + copy_evidence(consensus, suspects)
    still_suspect = odds > np.log(SUSPICIOUS_ODDS)
    if (still_suspect != suspects.twins).any():
        consensus = fit_consensus(sheet, vote_weights(sheet, kappas, suspects, still_suspect))
        odds = prior + copy_evidence(consensus, suspects)

    convincing = odds > _log_odds_needed(sheet, suspects)
    convincing &= pairs.shared >= _least_overlap(sheet, pairs)
    strongest_first = np.argsort(-odds, kind="stable")
    links = [
        link
        for pair in strongest_first[convincing[strongest_first]]
        for link in _links(consensus, *suspects.rows[pair])
    ]
    ids: list[int] = sheet.ids.tolist()
    between_people = [link for link in links if link.source < sheet.n_annotators]
    sources = _plain_sources(sheet, links)
    reasons = defaultdict(list)
    for link in links:
        pasted = link.source >= sheet.n_annotators
        if link.copier not in sources:
            concern = Concern.PASTING if pasted else Concern.COPYING
            reasons[ids[link.copier]].append(_reason(concern, link.mistakes, ids[link.source]))
        if link.source in sources:
            reasons[ids[link.source]].append(
                _reason(Concern.COPIED, link.mistakes, ids[link.copier])
            )
    strongest = {annotator: found[:REASONS_EACH] for annotator, found in reasons.items()}
    rings = _rings([(link.copier, link.source) for link in between_people], ids)
    return Copiers(strongest, rings, consensus)


def _log_odds_needed(sheet: Sheet, suspects: Suspects) -> Floats:
    usual = np.interp(suspects.pairs.shared, OVERLAPS, np.log(ODDS))
    caution = np.interp(sheet.n_annotators, GROUP_SIZES, np.log(CAUTION))
    is_loose = [not _are_near_identical(sheet, *rows) for rows in suspects.rows]
    return np.where(is_loose, usual + caution, usual)


def _are_near_identical(sheet: Sheet, ours: Codes, theirs: Codes) -> bool:
    return bool(np.mean(sheet.label[ours] == sheet.label[theirs]) >= NEAR_IDENTICAL)


def _least_overlap(sheet: Sheet, pairs: Kappas) -> Floats:
    answers = np.diff(sheet.starts)
    fewer = np.minimum(answers[pairs.one], answers[pairs.other])
    return np.asarray(np.clip(LEAST_PART * fewer, OVERLAPS[0], ALWAYS_ENOUGH))


def _links(consensus: Consensus, ours: Codes, theirs: Codes) -> list[Link]:
    """Whatever the odds, nobody is convicted without mistakes that an admin can look up."""
    sheet = consensus.sheet
    ways = [(ours, theirs), (theirs, ours)] if sheet.votes[theirs[0]] else [(ours, theirs)]
    links = [
        Link(
            copier=int(sheet.person[copier[0]]),
            source=int(sheet.person[source[0]]),
            rows=copier,
            mistakes=shared_mistakes(consensus, source=source, copier=copier),
        )
        for copier, source in ways
    ]
    fewest = float(np.interp(len(ours), OVERLAPS, MIN_REPEATED))
    is_near_identical = _are_near_identical(sheet, ours, theirs)
    telling = any(
        found.repeated >= max(fewest, MIN_SHARE_REPEATED * found.total, found.expected)
        and (is_near_identical or _beyond_chance(found))
        for found in (link.mistakes for link in links)
    )
    return links if telling and sheet.n_annotators - len(links) >= MIN_WITNESSES else []


def _beyond_chance(found: Mistakes) -> bool:
    return bool(bdtrc(found.repeated - 1, found.total, found.expected / found.total) < SIGNIFICANCE)


def _plain_sources(sheet: Sheet, links: list[Link]) -> set[int]:
    """Those whose work is mostly their own, and matched only by people with little of their own."""
    matched = np.zeros(len(sheet.person), bool)
    for link in links:
        matched[link.rows] = True
    share = sheet.total(matched) / np.diff(sheet.starts)
    # Nobody copies an annotator's answers into a reference, whose share is therefore 0.
    doubtful = {link.copier for link in links if share[link.source] < 1 - SMALL_PART}
    return {link.copier for link in links if share[link.copier] < SMALL_PART} - doubtful


def _log_prior(
    sheet: Sheet, kappas: Kappas, pairs: Kappas, sharers: Mapping[int, list[int]]
) -> Floats:
    """The chance that a copier's source is this very person: their share of the overlap."""
    overlaps = kappas.total(kappas.shared.astype(np.float64), sheet.n_people)
    share = pairs.shared / np.minimum(overlaps[pairs.one], overlaps[pairs.other])
    ids = zip(sheet.ids[pairs.one].tolist(), sheet.ids[pairs.other].tolist(), strict=True)
    at_one_address = [other in sharers.get(one, ()) for one, other in ids]
    return np.log(np.where(at_one_address, 1, share.clip(max=LIKELIEST_SOURCE)))


def _reason(concern: Concern, mistakes: Mistakes, other: int) -> Reason:
    return Reason(
        concern,
        others=(other,),
        count=mistakes.repeated,
        total=mistakes.total,
        expected=round(mistakes.expected, 1),
    )


def _rings(links: list[tuple[int, int]], ids: list[int]) -> dict[int, int]:
    """Rings are numbered from 1, in the order of their first members."""
    if not links:
        return {}
    one, other = np.transpose(links)
    members = np.unique(links)
    _, ring = np.unique(components(one, other, len(ids))[members], return_inverse=True)
    return {ids[member]: int(number) + 1 for member, number in zip(members, ring, strict=True)}
