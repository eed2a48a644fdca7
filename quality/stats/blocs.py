"""Lets people who answer alike share a vote, so that a ring cannot outvote those who work.

An answer weighs 1 / (1 + the number of people who answered the item and are alike to its
annotator). A bloc is a connected component of such people. The method is this project's own.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from quality.stats.arrays import Codes, Flags, Floats
from quality.stats.candidates import Candidates
from quality.stats.coded_answers import CodedAnswers
from quality.stats.kappa import Kappas, PairwiseKappas

SIGNIFICANCE = 0.005


def vote_weights(
    answers: CodedAnswers, kappas: PairwiseKappas, candidates: Candidates, alike: Flags
) -> Floats:
    """The weight of each answer, given which candidates are `alike`. A reference's weighs nothing.

    On an easy task all who work answer alike, and sharing would hand the consensus to those who
    guess. So the largest bloc keeps its votes unless the others agree among themselves.
    """
    pairs = candidates.pairs
    shares_a_vote = alike & (pairs.other < answers.n_annotators)
    if shares_a_vote.any():
        bloc = components(pairs.one[shares_a_vote], pairs.other[shares_a_vote], answers.n_people)
        size_of_bloc = np.bincount(bloc)[bloc]
        is_outside_largest = size_of_bloc < size_of_bloc.max()
        is_outsider = is_outside_largest & (np.arange(answers.n_people) < answers.n_annotators)
        independent_outsiders = (
            block[bloc[block.one] != bloc[block.other]]
            for block in kappas.among(np.flatnonzero(is_outsider))
        )
        if not _agree_above_chance(independent_outsiders):
            shares_a_vote &= is_outside_largest[pairs.one]

    n_sharing = np.ones(len(answers.person))
    for pair in np.flatnonzero(shares_a_vote):
        for rows in candidates.rows[pair]:
            n_sharing[rows] += 1
    return answers.is_vote / n_sharing


def components(one: Codes, other: Codes, size: int) -> Codes:
    """A number for each person, the same for those whom a chain of these pairs joins."""
    graph = sparse.csr_array((np.ones(len(one)), (one, other)), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def _agree_above_chance(blocks: Iterable[Kappas]) -> bool:
    """One-sided z-tests of all the pairs pooled, and of the best with a Bonferroni correction.

    If two people agree only by chance on n items, their kappa has a variance of about 1/n.
    """
    n_pairs, shared, weighted, best_z = 0, 0, 0.0, -np.inf
    for pairs in blocks:
        n_pairs += len(pairs)
        shared += int(pairs.shared.sum())
        weighted += (pairs.kappa * pairs.shared).sum()
        best_z = (pairs.kappa * np.sqrt(pairs.shared)).max(initial=best_z)
    if n_pairs == 0:
        return False
    pooled_z = weighted / np.sqrt(shared)
    return bool(pooled_z > -ndtri(SIGNIFICANCE) or best_z > -ndtri(SIGNIFICANCE / n_pairs))
