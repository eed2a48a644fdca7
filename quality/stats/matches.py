"""Decides which suspects match so closely that one of them must have copied.

A match needs high posterior odds from the copy test, a long enough overlap, and shared mistakes
that an admin can look up. The conditions are this project's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from quality.stats.arrays import Codes, Floats
from quality.stats.blocs import vote_weights
from quality.stats.coded_answers import CodedAnswers
from quality.stats.consensus import Consensus, fit_consensus
from quality.stats.copying import copy_evidence
from quality.stats.kappa import Kappas
from quality.stats.suspects import Suspects, find_suspects

# Short overlaps are many, and one misleading page can fill one, so honest people often match on
# them. What it takes to convict therefore falls as the overlap grows. The next three give the two
# ends of that range, and values between them are interpolated.
OVERLAPS = (15, 100)
ODDS_NEEDED = (30, 15)
REPEATED_MISTAKES_NEEDED = (5, 3)
MIN_SHARE_REPEATED = 0.6
# Two of the best in a small group share many apparent mistakes. Unless this share of their answers
# is the same, there must be significantly more of those than expected.
NEAR_IDENTICAL, SIGNIFICANCE = 0.95, 0.05
# In a small group the same few people judge every item, and their slips pass for the pair's. So at
# these numbers of annotators, a match that is not near identical needs this many times the odds.
GROUP_SIZES = (20, 60)
ODDS_FACTORS = (10, 1)
# Two who did much work have many chances to match on a page. Their overlap must be this share of
# the work of the one who did less, or else this many items.
MIN_SHARE_OF_WORK, ALWAYS_LONG_ENOUGH = 0.05, 30
# Two people whose odds of copying are above these go on sharing a vote.
SUSPICIOUS_ODDS = 1
MAX_PRIOR_ODDS = 1 / 3
# With a single other opinion, two who agree against it may simply be right.
MIN_OTHER_ANNOTATORS = 2
# For an answer to be a mistake, its posterior must be under this share of its label's prior.
MAX_SHARE_OF_PRIOR = 0.9


@dataclass(frozen=True)
class Mistakes:
    """The source's answers against the consensus of the rest, and how many the copier repeated."""

    total: int
    repeated: int
    items: tuple[int, ...]
    expected: float  # How many an independent annotator of the copier's skill would repeat.


@dataclass(frozen=True)
class Link:
    """One direction of a match. Between two annotators there is a link each way."""

    copier: int
    source: int
    rows: Codes  # These are the copier's rows for the items that the two share.
    mistakes: Mistakes


def find_matches(
    answers: CodedAnswers, kappas: Kappas, sharers: Mapping[int, set[int]]
) -> tuple[list[Link], Consensus]:
    """The links, strongest first, and a consensus in which possible copiers share a vote."""
    suspects = find_suspects(answers, kappas)
    log_prior_odds = _log_prior_odds(answers, kappas, suspects.pairs, sharers)
    consensus = fit_consensus(answers, vote_weights(answers, kappas, suspects, suspects.very_alike))
    log_odds = log_prior_odds + copy_evidence(consensus, suspects)

    # The test is run again if it changes who shares a vote, since that changes the consensus.
    weight = vote_weights(answers, kappas, suspects, log_odds > np.log(SUSPICIOUS_ODDS))
    if not np.array_equal(weight, consensus.weight):
        consensus = fit_consensus(answers, weight)
        log_odds = log_prior_odds + copy_evidence(consensus, suspects)

    is_convincing = log_odds > _log_odds_needed(answers, suspects)
    is_convincing &= suspects.pairs.shared >= _overlap_needed(answers, suspects.pairs)
    links = []
    for pair in np.argsort(-log_odds, kind="stable"):
        if is_convincing[pair]:
            links += _links(consensus, *suspects.rows[pair])
    return links, consensus


def _log_prior_odds(
    answers: CodedAnswers, kappas: Kappas, pairs: Kappas, sharers: Mapping[int, set[int]]
) -> Floats:
    """The chance that a copier's source is this very person, which is their share of the overlap.

    Two people at one address start from even odds.
    """
    overlaps = kappas.sum_by_person(kappas.shared.astype(np.float64), answers.n_people)
    share = pairs.shared / np.minimum(overlaps[pairs.one], overlaps[pairs.other])
    ids = zip(answers.ids[pairs.one].tolist(), answers.ids[pairs.other].tolist(), strict=True)
    at_one_address = [other in sharers.get(one, ()) for one, other in ids]
    return np.log(np.where(at_one_address, 1, share.clip(max=MAX_PRIOR_ODDS)))


def _log_odds_needed(answers: CodedAnswers, suspects: Suspects) -> Floats:
    for_overlap = np.interp(suspects.pairs.shared, OVERLAPS, np.log(ODDS_NEEDED))
    for_small_group = np.interp(answers.n_annotators, GROUP_SIZES, np.log(ODDS_FACTORS))
    is_near_identical = [_are_near_identical(answers, *rows) for rows in suspects.rows]
    return np.where(is_near_identical, for_overlap, for_overlap + for_small_group)


def _are_near_identical(answers: CodedAnswers, ones_rows: Codes, others_rows: Codes) -> bool:
    n_same = np.count_nonzero(answers.label[ones_rows] == answers.label[others_rows])
    return bool(n_same / len(ones_rows) >= NEAR_IDENTICAL)


def _overlap_needed(answers: CodedAnswers, pairs: Kappas) -> Floats:
    n_answers = answers.answers_of_person
    fewer = np.minimum(n_answers[pairs.one], n_answers[pairs.other])
    return np.asarray(np.clip(MIN_SHARE_OF_WORK * fewer, OVERLAPS[0], ALWAYS_LONG_ENOUGH))


def _links(consensus: Consensus, ones_rows: Codes, others_rows: Codes) -> list[Link]:
    """Whatever the odds, nobody is convicted without mistakes that an admin can look up."""
    answers = consensus.answers
    links = [_link(consensus, copier=ones_rows, source=others_rows)]
    n_annotators_in_pair = 1
    if answers.is_vote[others_rows[0]]:
        links.append(_link(consensus, copier=others_rows, source=ones_rows))
        n_annotators_in_pair = 2
    if answers.n_annotators - n_annotators_in_pair < MIN_OTHER_ANNOTATORS:
        return []

    needed = float(np.interp(len(ones_rows), OVERLAPS, REPEATED_MISTAKES_NEEDED))
    is_near_identical = _are_near_identical(answers, ones_rows, others_rows)
    for link in links:
        found = link.mistakes
        are_many = found.repeated >= max(needed, MIN_SHARE_REPEATED * found.total, found.expected)
        if are_many and (is_near_identical or _are_more_than_chance(found)):
            return links
    return []


def _link(consensus: Consensus, *, copier: Codes, source: Codes) -> Link:
    """`copier` and `source` are the two people's rows for the items that they share."""
    answers = consensus.answers
    copying_person, answer = int(answers.person[copier[0]]), answers.label[source]
    posterior = consensus.posterior_without(source, copier)
    posterior_of_answer = posterior[answer, np.arange(len(answer))]
    # Being the rarer label is not enough: the others' votes must have spoken against it.
    is_mistake = posterior.argmax(axis=0) != answer
    is_mistake &= posterior_of_answer < MAX_SHARE_OF_PRIOR * consensus.prior[answer]
    is_repeated = is_mistake & (answers.label[copier] == answer)

    joint = posterior * consensus.held_out_likelihood(source)
    same_given_truth = consensus.confusion[:, copying_person, answer]
    chance_of_same = (joint * same_given_truth).sum(axis=0) / joint.sum(axis=0)
    mistakes = Mistakes(
        total=int(is_mistake.sum()),
        repeated=int(is_repeated.sum()),
        items=tuple(answers.item_ids[answers.item[source[is_repeated]]][:12].tolist()),
        expected=float(chance_of_same[is_mistake].sum()),
    )
    return Link(copying_person, int(answers.person[source[0]]), copier, mistakes)


def _are_more_than_chance(found: Mistakes) -> bool:
    """An exact one-sided binomial test of the repeated mistakes against the number expected."""
    p_value = bdtrc(found.repeated - 1, found.total, found.expected / found.total)
    return bool(p_value < SIGNIFICANCE)
