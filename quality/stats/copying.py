"""The copy test, which is this project's own.

Good annotators agree on right answers, but only copiers agree on their mistakes. For two people
whose answers to an item are x and y, with p(k) the posterior of its state (its true label and
its difficulty) from everyone else's answers, and P1 and P2 their confusion matrices:

    if both work:  P(x, y) = (1 - d) * sum over k of p(k) * P1(x | k) * P2(y | k)
                             + d * [x = y] * (P1(x) + P2(y)) / 2
    if 2 copies 1: P(x, y) = P1(x) * (c * [x = y] + (1 - c) * (P2(y) + prior(y)) / 2)

Here P1(x) is the sum over k of p(k) * P1(x | k), c is the copy rate, and d is the dependence
between honest people. The test is the likelihood ratio (Bayes factor) of the two hypotheses over
the shared items. Each hypothesis is averaged over a discrete prior on its parameters, and copying
also over who copies whom.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from quality.stats.arrays import Codes, Flags, Floats, sum_by
from quality.stats.candidates import Candidates
from quality.stats.difficulty import GradedConsensus

# Each prior maps the values of a parameter to their probabilities.
COPY_RATE_PRIOR = {0.75: 0.25, 0.85: 0.25, 0.95: 0.25, 0.995: 0.25}
# Honest people also err together by reading a rule alike, as if one took this share from the other.
DEPENDENCE_PRIOR = {0.0: 0.4, 0.2: 0.4, 0.4: 0.2}
# Both may be better than they seem, with this share of their apparent mistakes being the crowd's.
UNDERRATING_PRIOR = {0.0: 0.85, 0.6: 0.1, 0.99: 0.05}
# What is known of a stranger's skill is worth about this many answers.
PSEUDO_ANSWERS = 5
# To work is to have at least this skill. So a habit, such as nearly always giving one answer, does
# not explain a match away. It does keep the match from convicting: see `matches.py`.
LEAST_SKILL = 0.3
BATCH_CELLS = 100_000


@dataclass(frozen=True)
class _Side:
    """One person of each pair in a batch, with an entry for each item that the pair shares."""

    label: Codes
    is_right: Flags  # States by entries.
    likelihood: Floats  # States by entries: P(their answer | state).

    def likelihood_if_underrated(self, underrating: float) -> Floats:
        return _made_right(self.likelihood, self.is_right, underrating)


def copy_evidence(model: GradedConsensus, candidates: Candidates) -> Floats:
    """For each pair, the log likelihood ratio of "one copies the other" against "both work"."""
    ratios = [
        _log_likelihood_ratios(model, batch) for batch in _batches(candidates, len(model.truth))
    ]
    return np.concatenate(ratios)


def as_a_worker(likelihood: Floats, is_right: Flags, skill: Floats) -> Floats:
    """P(answer | state), made right often enough to bring each skill up to `LEAST_SKILL`."""
    shortfall = 1 - (1 - LEAST_SKILL) / (1 - skill.clip(max=LEAST_SKILL))
    return _made_right(likelihood, is_right, shortfall)


def _made_right(likelihood: Floats, is_right: Flags, share: Floats | float) -> Floats:
    """P(answer | state), if this share of the person's answers were simply right."""
    return np.asarray((1 - share) * likelihood + share * is_right)


def _batches(candidates: Candidates, n_states: int) -> Iterator[list[tuple[Codes, Codes]]]:
    batch = candidates.pairs.shared.cumsum() * n_states // BATCH_CELLS
    for number in np.unique(batch):
        yield [candidates.rows[pair] for pair in np.flatnonzero(batch == number)]


def _log_likelihood_ratios(model: GradedConsensus, batch: list[tuple[Codes, Codes]]) -> Floats:
    ones_rows = np.concatenate([rows for rows, _ in batch])
    others_rows = np.concatenate([rows for _, rows in batch])
    shared = np.array([len(rows) for rows, _ in batch])
    pair = np.repeat(np.arange(len(batch)), shared)
    # One pair may share more items than fit in a batch, so the items are taken in runs.
    step = max(2 * BATCH_CELLS // len(model.truth), 1)
    runs = (slice(start, start + step) for start in range(0, len(pair), step))
    by_run = [
        _log_likelihoods(model, ones_rows[run], others_rows[run], pair[run], len(batch))
        for run in runs
    ]
    both_work, source_works, is_copied = (
        np.sum(terms, axis=0) for terms in zip(*by_run, strict=True)
    )

    # Each hypothesis is a mixture, over the priors on its parameters.
    underrating, dependence, rate = (
        np.log(list(prior.values()))[:, None]
        for prior in (UNDERRATING_PRIOR, DEPENDENCE_PRIOR, COPY_RATE_PRIOR)
    )
    working = logsumexp(both_work + underrating[:, None] + dependence, axis=(0, 1))
    # The penalty on working is added to copying, which comes to the same ratio.
    penalty = [_occam_penalty(model, copier, shared) for copier in (others_rows, ones_rows)]
    by_source = logsumexp(source_works + underrating, axis=1) + logsumexp(is_copied + rate, axis=1)
    return np.asarray(logsumexp(by_source + penalty, axis=0) - np.log(2) - working)


def _log_likelihoods(
    model: GradedConsensus, ones_rows: Codes, others_rows: Codes, pair: Codes, n_pairs: int
) -> tuple[Floats, Floats, Floats]:
    """Three log likelihoods of these answers, each with the pair as its last axis.

    - That both work, by underrating and dependence.
    - That the source works, by who is the source and underrating.
    - That the other copies, by who is the source and copy rate.
    """
    one, other = _side(model, ones_rows), _side(model, others_rows)
    same = one.label == other.label
    posterior = model.posterior_without(ones_rows, others_rows)

    def log_product(probabilities: Floats) -> Floats:
        """For each pair, the log of the product over its shared items."""
        return sum_by(pair, np.log(probabilities), n_pairs)

    both_work, one_works, other_works = [], [], []
    for underrating in UNDERRATING_PRIOR:
        joint_of_one = posterior * one.likelihood_if_underrated(underrating)
        likelihood_of_other = other.likelihood_if_underrated(underrating)
        of_one = joint_of_one.sum(axis=0)
        of_other = (posterior * likelihood_of_other).sum(axis=0)
        one_works.append(log_product(of_one))
        other_works.append(log_product(of_other))

        if_independent = (joint_of_one * likelihood_of_other).sum(axis=0)
        if_dependent = same * (of_one + of_other) / 2
        mixtures = ((1 - d) * if_independent + d * if_dependent for d in DEPENDENCE_PRIOR)
        both_work.append(list(map(log_product, mixtures)))

    is_copied = []
    for copier in (other, one):
        # What a copier does not copy may be their own work, or any label.
        by_own_work = (posterior * copier.likelihood).sum(axis=0)
        if_not_copied = (by_own_work + model.consensus.prior[copier.label]) / 2
        mixtures = (rate * same + (1 - rate) * if_not_copied for rate in COPY_RATE_PRIOR)
        is_copied.append(list(map(log_product, mixtures)))
    return np.array(both_work), np.array([one_works, other_works]), np.array(is_copied)


def _side(model: GradedConsensus, rows: Codes) -> _Side:
    answers = model.consensus.answers
    is_right, skill = model.is_right(rows), model.consensus.skill[answers.person[rows]]
    likelihood = as_a_worker(model.held_out_likelihood(rows), is_right, skill)
    return _Side(answers.label[rows], is_right, likelihood)


def _occam_penalty(model: GradedConsensus, rows: Codes, shared: Codes) -> Floats:
    """`rows` has those of one pair after another, and `shared` says how many each pair has.

    The penalty is log(all their answers / those not shared). To explain a match by work, this
    person's skill must be fitted to the other's, whereas copying needs no skill. The penalty is
    paid only so far as that skill was learned from the shared items, and not from other work.
    """
    answers = model.consensus.answers
    person = answers.person[rows[shared.cumsum() - 1]]
    n_answers = answers.answers_of_person[person] + PSEUDO_ANSWERS
    return np.asarray(np.log(n_answers / (n_answers - shared)))
