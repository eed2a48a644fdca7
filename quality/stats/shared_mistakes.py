"""Counts the mistakes that two people have in common, which is evidence that an admin can check.

A mistake is an answer against the consensus of everyone but the two.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from quality.stats.arrays import Codes, Flags, Floats
from quality.stats.consensus import Consensus
from quality.stats.copying import as_a_worker
from quality.stats.difficulty import GradedConsensus
from quality.stats.levels import MOST_ITEMS

# For an answer to be a mistake, its posterior must be under this share of its label's prior.
MAX_SHARE_OF_PRIOR = 0.9


@dataclass(frozen=True)
class SharedMistakes:
    """The mistakes of the source, and how many of them the other made too."""

    total: int
    repeated: int
    expected: float  # How many the other would repeat by their own skill and habits.
    expected_of_a_worker: float  # The same, if they had at least the skill of someone who works.
    items: tuple[int, ...]  # The ids of the plainest that were repeated.

    @property
    def p_value(self) -> float:
        """An exact one-sided binomial test of the number repeated against the number expected."""
        return float(bdtrc(self.repeated - 1, self.total, self.expected / self.total))


def shared_mistakes(model: GradedConsensus, ones_rows: Codes, others_rows: Codes) -> SharedMistakes:
    """The rows are each person's, for the items that they share. The other may be a reference.

    A copier adds slips of their own, so of two annotators the more accurate is taken as the source.
    """
    consensus, answers = model.consensus, model.consensus.answers
    posterior = consensus.posterior_without(ones_rows, others_rows)
    copier, source = ones_rows, others_rows
    is_mistake = _are_mistakes(consensus, posterior, source)
    if answers.is_vote[source[0]]:
        is_ones_mistake = _are_mistakes(consensus, posterior, ones_rows)
        if is_ones_mistake.sum() < is_mistake.sum():
            copier, source, is_mistake = others_rows, ones_rows, is_ones_mistake
    copier, source, posterior = copier[is_mistake], source[is_mistake], posterior[:, is_mistake]

    answer, person = answers.label[source], answers.person[copier]
    # The source's answer says that the item is hard, or that the rest are wrong. Either makes a
    # repeat more likely.
    given_source = model.posterior_without(copier, source) * model.held_out_likelihood(source)
    given_source /= given_source.sum(axis=0)
    same_given_state = np.exp(model.log_confusion(person, answer))
    if_working = as_a_worker(same_given_state, model.is_right(source), consensus.skill[person])

    repeats = np.flatnonzero(answers.label[copier] == answer)
    plainest = repeats[np.argsort(posterior[answer[repeats], repeats], kind="stable")]
    return SharedMistakes(
        total=len(source),
        repeated=len(repeats),
        expected=float((given_source * same_given_state).sum()),
        expected_of_a_worker=float((given_source * if_working).sum()),
        items=tuple(answers.item_ids[answers.item[source[plainest[:MOST_ITEMS]]]].tolist()),
    )


def _are_mistakes(consensus: Consensus, posterior: Floats, rows: Codes) -> Flags:
    """Being the rarer label is not enough: the others' votes must have spoken against it."""
    answer = consensus.answers.label[rows]
    of_answer = posterior[answer, np.arange(len(answer))]
    is_doubted = of_answer < MAX_SHARE_OF_PRIOR * consensus.prior[answer]
    return np.asarray(is_doubted & (posterior.argmax(axis=0) != answer))
