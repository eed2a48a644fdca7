"""Turns the matches of the copy test into reasons, and groups the convicted into rings."""

from collections import defaultdict

import numpy as np

from quality.stats.arrays import Codes
from quality.stats.blocs import components
from quality.stats.coded_answers import CodedAnswers
from quality.stats.levels import Concern, Reason, stated_odds
from quality.stats.matches import Match

# Someone with under this share of their work in common with their ring may be its source.
SMALL_SHARE = 1 / 3
REASONS_EACH = 3


def copying_reasons(answers: CodedAnswers, matches: list[Match]) -> dict[int, list[Reason]]:
    """The reasons from each annotator's strongest few matches of each concern, by their id.

    Answers cannot show who copied whom, so both are charged, unless one is plainly the source.
    """
    ids: list[int] = answers.ids.tolist()
    sources = _plain_sources(answers, [match for match in matches if match.convicts])
    reasons: dict[int, list[Reason]] = defaultdict(list)
    for match in matches:
        for person, partner, _ in _sides(answers, match):
            concern = _concern(match, answers, is_source=person in sources)
            found = reasons[ids[person]]
            if sum(reason.concern == concern for reason in found) < REASONS_EACH:
                found.append(_reason(concern, match, answers, ids[partner]))
    return dict(reasons)


def look_alikes(answers: CodedAnswers, matches: list[Match]) -> dict[int, dict[int, Reason]]:
    """For each annotator's id, the annotators with whom they have a match, and its evidence."""
    ids: list[int] = answers.ids.tolist()
    partners: dict[int, dict[int, Reason]] = defaultdict(dict)
    for match in matches:
        if match.other < answers.n_annotators:
            one, other = ids[match.one], ids[match.other]
            partners[one][other] = _reason(Concern.COPYING, match, answers, other)
            partners[other][one] = _reason(Concern.COPYING, match, answers, one)
    return dict(partners)


def number_rings(answers: CodedAnswers, matches: list[Match]) -> dict[int, int]:
    """The ring of each annotator who is in one, by the annotator's id.

    A ring is a connected component of the matches between annotators that convict. Rings are
    numbered from 1, in the order of their first members.
    """
    links = [match for match in matches if match.convicts and match.other < answers.n_annotators]
    if not links:
        return {}
    ones = np.array([match.one for match in links])
    others = np.array([match.other for match in links])
    members = np.union1d(ones, others)
    component = components(ones, others, answers.n_people)[members]
    _, ring = np.unique(component, return_inverse=True)
    return dict(zip(answers.ids[members].tolist(), (ring + 1).tolist(), strict=True))


def _sides(answers: CodedAnswers, match: Match) -> list[tuple[int, int, Codes]]:
    """Each annotator of the match, with their partner and their own rows of the shared items."""
    sides = [(match.one, match.other, match.rows[0]), (match.other, match.one, match.rows[1])]
    return sides if match.other < answers.n_annotators else sides[:1]


def _plain_sources(answers: CodedAnswers, matches: list[Match]) -> set[int]:
    """Those whose work is mostly their own, and matched only by people with little of their own."""
    if not matches:
        return set()
    sides = [side for match in matches for side in _sides(answers, match)]
    is_matched = np.zeros(len(answers.person), bool)
    for _, _, rows in sides:
        is_matched[rows] = True
    share = answers.sum_by_person(is_matched) / answers.answers_of_person
    mostly_original = {person for person, _, _ in sides if share[person] < SMALL_SHARE}
    # A reference is never a copier, so its share is 0, and whoever matches one may have copied it.
    may_have_copied = {person for person, partner, _ in sides if share[partner] < 1 - SMALL_SHARE}
    return mostly_original - may_have_copied


def _concern(match: Match, answers: CodedAnswers, *, is_source: bool) -> Concern:
    if match.other >= answers.n_annotators:
        return Concern.PASTING if match.convicts else Concern.SUSPECTED_PASTING
    if not match.convicts:
        return Concern.SUSPECTED_COPYING
    return Concern.COPIED if is_source else Concern.COPYING


def _reason(concern: Concern, match: Match, answers: CodedAnswers, partner: int) -> Reason:
    mistakes, (ones_rows, others_rows) = match.mistakes, match.rows
    return Reason(
        concern,
        others=(partner,),
        count=mistakes.repeated,
        total=mistakes.total,
        expected=round(mistakes.expected if match.convicts else mistakes.expected_of_a_worker, 1),
        items=mistakes.items,
        odds=stated_odds(match.log_odds),
        shared=len(ones_rows),
        identical=int((answers.label[ones_rows] == answers.label[others_rows]).sum()),
    )
