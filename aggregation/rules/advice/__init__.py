"""Language models' answers as a prior, with the weight that people's votes show they deserve.

For an item with n votes, to which a rule gives the shares q:

    advised shares = (n * q + s * forecast) / (n + s)

That is the posterior mean under a Dirichlet prior of strength s, with the rule's shares in place of
the raw votes, so that what it knows of each annotator is kept. The method is this project's own.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aggregation.rules.advice.forecast import forecast
from aggregation.rules.advice.worth import Worth, worth_of
from aggregation.rules.votes import UNKNOWN, Codes, Rule, Shares, Votes, to_shares

__all__ = ["Advice", "Report", "Worth", "advice_on", "advised", "ignore"]

Report = Callable[[Worth], None]


def ignore(worth: Worth) -> None:
    """The `Report` of a caller that needs none."""


@dataclass(frozen=True)
class Advice:
    worth: Worth
    items: Codes
    """Those that a heeded model answered, and whose answer is not known."""
    forecasts: Shares
    """A row for each of them."""

    def added_to(self, shares: Shares, votes: Votes) -> Shares:
        n_votes = votes.counts[self.items].sum(axis=1, keepdims=True)
        strength, mixed = self.worth.strength, shares.copy()
        mixed[self.items] = to_shares(n_votes * shares[self.items] + strength * self.forecasts)
        return mixed

    def as_evidence(self, posterior: Shares, votes: Votes) -> Shares:
        """Bayes' rule, by which advice that agrees with the votes makes their label surer.

        The forecast's likelihood ratio is raised to s / (n + s), the advice's share of the weight.
        """
        if not len(self.items):
            return posterior
        n_votes = votes.counts[self.items].sum(axis=1, keepdims=True)
        power, updated = self.worth.strength / (n_votes + self.worth.strength), posterior.copy()
        ratio = self.forecasts / self.forecasts.mean(axis=0)
        updated[self.items] = to_shares(posterior[self.items] * ratio**power)
        return updated


def advice_on(votes: Votes, answers: Codes) -> Advice:
    """`answers` is items by models."""
    has_votes = votes.counts.sum(axis=1) > 0
    worth = worth_of(answers[has_votes], votes.counts[has_votes])
    if not worth.heeded:
        return Advice(worth, np.zeros(0, np.intp), np.zeros((0, votes.n_labels)))
    answers = answers[:, worth.heeded]
    items = np.flatnonzero((answers != UNKNOWN).any(axis=1))
    # An item without votes has a row of zeros, and so teaches nothing.
    forecasts = forecast(answers[items], to_shares(votes.counts[items]) * has_votes[items, None])
    is_open = votes.known[items] == UNKNOWN
    return Advice(worth, items[is_open], forecasts[is_open])


def advised(rule: Rule, report: Report = ignore) -> Rule:
    """The rule with the advice of `Votes.models`, whose worth it reports each time that it runs."""

    def advised_rule(votes: Votes) -> Shares:
        if votes.models is None:
            return rule(votes)
        advice = advice_on(votes, votes.models)
        report(advice.worth)
        return advice.added_to(rule(votes), votes)

    return advised_rule
