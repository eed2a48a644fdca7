"""Forecasts people's votes from models' answers, by multinomial logistic regression.

With a[m] the answer of model m to an item, and l a label:

    P(a person votes l) ∝ exp(base[l] + sum over m of score[m, a[m], l])
    score[m, a, l]      = trust[m] * (1 if l = a, else 0) - nearness[m] * distance(a, l)
                          + quirk[m, a, l]

Fitted together, models that err together share one weight. `trust` is learned from a few dozen
items. `nearness` serves labels that are in order, and stays near 0 for others. `quirk` is held
close to 0, so it takes many items to learn that a model's 4 is people's 3. A model that gave no
answer adds nothing. All have normal priors, and the fit is the posterior mode.
"""

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from aggregation.rules.votes import UNKNOWN, Codes, Floats, Shares

# One over the variance of each prior.
BASE_PRECISION, TRUST_PRECISION, QUIRK_PRECISION = 0.1, 1.0, 30.0
FOLDS = 5
TOLERANCE = 1e-8


def forecast(answers: Codes, shares: Shares) -> Shares:
    """`answers` is items by models, and `shares` items by labels: the shares of their votes."""
    regression = _Regression(answers, shares)
    return regression.fitted_on(np.ones(len(shares)))[regression.pattern_of_item]


def forecast_out_of_fold(answers: Codes, shares: Shares) -> Shares:
    """Each item's forecast is made without its own votes, so it can be judged by them."""
    regression = _Regression(answers, shares)
    forecasts = np.empty_like(shares)
    for fold in range(FOLDS):
        is_held_out = np.arange(len(shares)) % FOLDS == fold
        by_pattern = regression.fitted_on(np.where(is_held_out, 0.0, 1.0))
        forecasts[is_held_out] = by_pattern[regression.pattern_of_item[is_held_out]]
    return forecasts


class _Regression:
    """Items that the models answered alike have one forecast, so it works on those patterns."""

    def __init__(self, answers: Codes, shares: Shares) -> None:
        self._shares, self._n_models, self._n_labels = shares, answers.shape[1], shares.shape[1]
        patterns, self.pattern_of_item = np.unique(answers, axis=0, return_inverse=True)
        pattern, model = np.nonzero(patterns != UNKNOWN)
        self._one_hot = sparse.csr_array(
            (np.ones(len(model)), (pattern, model * self._n_labels + patterns[pattern, model])),
            shape=(len(patterns), self._n_models * self._n_labels),
        )
        places = np.linspace(0, 1, self._n_labels)
        # What `trust` and `nearness` multiply, each as answers by labels.
        self._kernels = np.array([np.eye(self._n_labels), -np.abs(places[:, None] - places)])
        self._sizes = (self._n_labels, 2 * self._n_models, self._n_models * self._n_labels**2)
        self._precision = np.repeat([BASE_PRECISION, TRUST_PRECISION, QUIRK_PRECISION], self._sizes)

    def fitted_on(self, weights: Floats) -> Shares:
        """The forecast for each pattern, from the items with these weights."""
        from scipy.optimize import minimize  # It takes 20 MB, and few processes need it.

        entries = (weights, (self.pattern_of_item, np.arange(len(weights))))
        observed = np.asarray(sparse.csr_array(entries) @ self._shares)
        best = minimize(
            self._loss_and_gradient,
            np.zeros(len(self._precision)),
            args=(observed,),
            jac=True,
            method="L-BFGS-B",
            tol=TOLERANCE,
        )
        return np.exp(self._log_forecast(best.x))

    def _log_forecast(self, parameters: Floats) -> Floats:
        base, of_kernels, quirks = np.split(parameters, np.cumsum(self._sizes)[:-1])
        scores = np.einsum("mk,kal->mal", of_kernels.reshape(-1, 2), self._kernels).ravel() + quirks
        logits = base + self._one_hot @ scores.reshape(-1, self._n_labels)
        return np.asarray(log_softmax(logits, axis=1))

    def _loss_and_gradient(self, parameters: Floats, observed: Floats) -> tuple[float, Floats]:
        log_forecast = self._log_forecast(parameters)
        excess = np.exp(log_forecast) * observed.sum(axis=1, keepdims=True) - observed
        by_score = (self._one_hot.T @ excess).reshape(-1, self._n_labels, self._n_labels)
        by_kernel = np.einsum("mal,kal->mk", by_score, self._kernels)
        gradient = np.concatenate([excess.sum(axis=0), by_kernel.ravel(), by_score.ravel()])
        pull = self._precision * parameters
        return (pull * parameters).sum() / 2 - (observed * log_forecast).sum(), gradient + pull
