"""Turns the matches of the copy test into reasons, and groups the annotators into rings."""

from collections import defaultdict

import numpy as np

from quality.stats.blocs import components
from quality.stats.coded_answers import CodedAnswers
from quality.stats.levels import Concern, Reason
from quality.stats.matches import Link, Mistakes

# Someone with under this share of their work in common with their ring may be its source.
SMALL_SHARE = 1 / 3
REASONS_EACH = 3


def copying_reasons(answers: CodedAnswers, links: list[Link]) -> dict[int, list[Reason]]:
    """The reasons from each annotator's first few links, by the annotator's id.

    Answers cannot show who copied whom, so both are charged, unless one is plainly the source.
    """
    ids: list[int] = answers.ids.tolist()
    sources = _plain_sources(answers, links)
    reasons = defaultdict(list)
    for link in links:
        copier, source = ids[link.copier], ids[link.source]
        if link.copier not in sources:
            is_from_reference = link.source >= answers.n_annotators
            concern = Concern.PASTING if is_from_reference else Concern.COPYING
            reasons[copier].append(_reason(concern, link.mistakes, source))
        if link.source in sources:
            reasons[source].append(_reason(Concern.COPIED, link.mistakes, copier))
    return {annotator: found[:REASONS_EACH] for annotator, found in reasons.items()}


def number_rings(answers: CodedAnswers, links: list[Link]) -> dict[int, int]:
    """The ring of each annotator who is in one, by the annotator's id.

    A ring is a connected component of the links between annotators. Rings are numbered from 1, in
    the order of their first members.
    """
    between_annotators = [link for link in links if link.source < answers.n_annotators]
    if not between_annotators:
        return {}
    copiers = np.array([link.copier for link in between_annotators])
    sources = np.array([link.source for link in between_annotators])
    members = np.union1d(copiers, sources)
    component = components(copiers, sources, answers.n_people)[members]
    _, ring = np.unique(component, return_inverse=True)
    return dict(zip(answers.ids[members].tolist(), (ring + 1).tolist(), strict=True))


def _plain_sources(answers: CodedAnswers, links: list[Link]) -> set[int]:
    """Those whose work is mostly their own, and matched only by people with little of their own."""
    if not links:
        return set()
    is_matched = np.zeros(len(answers.person), bool)
    for link in links:
        is_matched[link.rows] = True
    matched_share = answers.sum_by_person(is_matched) / answers.answers_of_person
    mostly_original = {link.copier for link in links if matched_share[link.copier] < SMALL_SHARE}
    # A reference is never a copier, so its share is 0, and whoever matches one may have copied it.
    may_have_copied = {
        link.copier for link in links if matched_share[link.source] < 1 - SMALL_SHARE
    }
    return mostly_original - may_have_copied


def _reason(concern: Concern, mistakes: Mistakes, other: int) -> Reason:
    return Reason(
        concern,
        others=(other,),
        count=mistakes.repeated,
        total=mistakes.total,
        expected=round(mistakes.expected, 1),
        items=mistakes.items,
    )
