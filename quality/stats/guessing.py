"""Weighs "this annotator guesses" against "this annotator works". The test is this project's own.

In the model, an annotator of skill s knows the true label with probability s, and otherwise draws
a label from a guessing distribution of their own:

    P(answer x) = s * P(the true label is x | the others' answers) + (1 - s) * guessing(x)

Skill is on the scale of kappa: 0 for any constant or random clicker, and 1 for perfect work. Each
hypothesis is a set of skills. The evidence is the log likelihood ratio of the two, each averaged
over a prior on its skills.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from quality.stats.arrays import Floats, normalise, sum_by
from quality.stats.comparison import Comparison

# Working starts this far above the least acceptable kappa. In between, either verdict is fair.
MARGIN = 0.2
BEST_SKILL, N_WORKING_SKILLS = 0.9, 6
# In learning how common each skill is, each has a pseudo-count of this many annotators.
PSEUDO_ANNOTATORS = 1
EM_ITERATIONS = 20
# An even spread of answers counts as a likelihood ratio of at most this, so that agreement can
# soon outweigh it.
MAX_RATIO_FROM_SPREAD = 20


@dataclass(frozen=True)
class Skills:
    """The skills that count as guessing, and those that count as working."""

    guessing: Floats
    working: Floats

    @classmethod
    def around(cls, min_kappa: float) -> "Skills":
        poor = min(max(min_kappa, 0), BEST_SKILL - MARGIN)
        working = np.linspace(poor + MARGIN, BEST_SKILL, N_WORKING_SKILLS)
        return cls(guessing=np.array([0, poor / 2]), working=working)


@dataclass(frozen=True)
class SkillLikelihoods:
    """The log likelihood of each unit's answers at each skill, as skills by units."""

    skills: Skills
    guessing: Floats
    working: Floats


@dataclass(frozen=True)
class GuessingEvidence:
    """Each person's log likelihood ratio of guessing against working."""

    without_tests: Floats
    with_tests: Floats
    from_spread: Floats  # The part of both that an even spread of answers gives.


def skill_likelihoods(comparison: Comparison, skills: Skills) -> SkillLikelihoods:
    return SkillLikelihoods(
        skills,
        guessing=np.array([_log_likelihood(comparison, skill) for skill in skills.guessing]),
        working=np.array([_log_likelihood(comparison, skill) for skill in skills.working]),
    )


def guessing_evidence(
    comparison: Comparison,
    likelihoods: SkillLikelihoods,
    *,
    n_annotators: int,
    passed: Floats,
    failed: Floats,
) -> GuessingEvidence:
    """`passed` and `failed` count each person's tests."""
    skills, n_labels = likelihoods.skills, comparison.answered.shape[1]
    log_sum = np.logaddexp.reduce

    # Each of these becomes skills by people: the log of the skill's prior times its likelihood.
    guessing = comparison.sum_by_person(likelihoods.guessing)
    from_spread = _evidence_of_even_spread(comparison.label_counts)
    guessing += from_spread - np.log(len(skills.guessing))
    working = comparison.sum_by_person(likelihoods.working)
    skill_prior = _fit_skill_prior(log_sum(guessing)[:n_annotators], working[:, :n_annotators])
    working += np.log(skill_prior)[:, None]

    def log_likelihood_of_tests(at_skills: Floats) -> Floats:
        failure = (1 - at_skills[:, None]) * failure_by_guessing(n_labels)
        return np.asarray(failed * np.log(failure) + passed * np.log1p(-failure))

    tests_if_working = log_likelihood_of_tests(skills.working)
    # Passing tests clears no one, since a guesser may spot them, or their usual answer may be the
    # right one. So half of all guessers are taken to do as well on tests as a worker with the
    # same answers would.
    like_a_worker = log_sum(working + tests_if_working) - log_sum(working)
    like_a_guesser = log_likelihood_of_tests(skills.guessing)
    tests_if_guessing = np.logaddexp(like_a_guesser, like_a_worker) - np.log(2)
    return GuessingEvidence(
        without_tests=log_sum(guessing) - log_sum(working),
        with_tests=log_sum(guessing + tests_if_guessing) - log_sum(working + tests_if_working),
        from_spread=from_spread,
    )


def failure_by_guessing(n_labels: int) -> float:
    """The share of tests that someone who clicks at random fails."""
    return 1 - 1 / max(n_labels, 2)


def _log_likelihood(comparison: Comparison, skill: float) -> Floats:
    """The log likelihood of each unit's answers at this skill."""
    # A person's guesses are what is left of their answers once those that they knew are taken out.
    guesses = (comparison.label_counts - skill * comparison.expected_truth).clip(min=0)
    pseudo_count = 0.5 / guesses.shape[1]
    by_guessing = (1 - skill) * normalise(guesses + pseudo_count, axis=1)
    probability = by_guessing.take(comparison.column)
    probability += skill * comparison.posterior
    return sum_by(comparison.unit, np.log(probability, out=probability), len(comparison.person))


def _evidence_of_even_spread(label_counts: Floats) -> Floats:
    """For each person, the log likelihood ratio that their shares of the labels add to guessing.

    Half of all guessers are taken to click uniformly at random, which shows where the others favour
    some labels. Everyone else's counts are Dirichlet-multinomial around the pooled shares, with the
    concentration that fits the group best.
    """
    n_labels = label_counts.shape[1]
    candidates = [
        _log_dirichlet_multinomial(label_counts, concentration)
        for concentration in n_labels * np.geomspace(0.5, 50, 9)
    ]
    if_like_the_others = max(candidates, key=np.sum)
    if_uniform = -label_counts.sum(axis=1) * np.log(n_labels)
    log_ratio = (if_uniform - if_like_the_others).clip(max=np.log(MAX_RATIO_FROM_SPREAD))
    return np.asarray(np.logaddexp(log_ratio, 0) - np.log(2))


def _log_dirichlet_multinomial(label_counts: Floats, concentration: float) -> Floats:
    """The log probability of each person's sequence of answers."""
    pooled = (label_counts.sum(axis=0) + 1) / (label_counts.sum() + label_counts.shape[1])
    pseudo_counts = concentration * pooled
    of_labels = (gammaln(label_counts + pseudo_counts) - gammaln(pseudo_counts)).sum(axis=1)
    totals = label_counts.sum(axis=1)
    return np.asarray(of_labels + gammaln(concentration) - gammaln(totals + concentration))


def _fit_skill_prior(if_guessing: Floats, if_working: Floats) -> Floats:
    """How common each working skill is in this group, by empirical Bayes.

    EM fits the weights of a mixture of the guessers and of each working skill. It matters because
    a weak record says more on an easy task than on a hard one.
    """
    log_likelihood = np.vstack([if_guessing, if_working])
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=0))
    weights = np.ones(len(likelihood))
    for _ in range(EM_ITERATIONS):
        posterior = normalise(likelihood * weights[:, None], axis=0)
        weights = posterior.sum(axis=1) + PSEUDO_ANNOTATORS
    return normalise(weights[1:], axis=0)
