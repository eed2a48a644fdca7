"""The alternative annotator test: may a model replace the people?

Each person is left out in turn. On each of their items, their answer and the model's are scored
against the other people's, and each wins if its score is at least the other's. A one-sided t-test
asks whether the mean of (person wins - model wins) is below epsilon, and the Benjamini-Yekutieli
procedure corrects for testing many people.

N. Calderon, R. Reichart and R. Dror (2025), "The Alternative Annotator Test for LLM-as-a-Judge:
How to Statistically Justify Replacing Human Annotators with LLMs".
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from quality.stats.alt_test_needs import MIN_ITEMS, MIN_PEOPLE, Needs, needs_of
from quality.stats.arrays import Flags, Floats
from quality.stats.scales import Scale

DEFAULT_EPSILON = 0.1
FALSE_DISCOVERY_RATE = 0.05
PASSING_RATE = 0.5


@dataclass(frozen=True)
class AltTest:
    """`None` marks what does not exist. Where `passes` is `None`, `needs` says what is lacking."""

    answers: int  # The model's answers to items that a person answered too.
    kappa: float | None  # Cohen's, with each person's answer beside the model's to that item.
    winning_rate: float | None
    advantage: float | None
    passes: bool | None
    people_tested: int
    people_matched: int  # Those of them whom the model is shown to equal, to within epsilon.
    epsilon: float
    needs: Needs | None
    weighted_kappa: float | None = None  # On an ordered scale, with quadratic weights.


def alt_test(
    people: pd.DataFrame, model: pd.DataFrame, *, scale: Scale, epsilon: float = DEFAULT_EPSILON
) -> AltTest:
    """`people` has `annotator, item, label`, and `model` has `item, label`, all as integers.

    Of repeated answers the last one stands. A label that no person chose is a wrong answer, and
    needs a code of its own.
    """
    people = people[["annotator", "item", "label"]].drop_duplicates(
        ["annotator", "item"], keep="last"
    )
    by_model = model.drop_duplicates("item", keep="last").set_index("item")["label"]
    both = people.join(by_model.rename("model"), on="item", how="inner")
    usable = both[both.duplicated("item", keep=False)]

    person_wins, model_wins = _wins(usable, scale, people["label"])
    rounds = pd.DataFrame({"lead": person_wins.astype(float) - model_wins, "won": model_wins})
    by_person = rounds.groupby(usable["annotator"].to_numpy()).agg(
        n=("lead", "size"), lead=("lead", "mean"), spread=("lead", "std"), won=("won", "mean")
    )
    tested = by_person[by_person["n"] >= MIN_ITEMS]
    matched = _discoveries(_p_values(tested, epsilon))
    has_verdict = len(tested) >= MIN_PEOPLE
    return AltTest(
        answers=both["item"].nunique(),
        kappa=_kappa(both["label"], both["model"]),
        winning_rate=matched / len(tested) if len(tested) else None,
        advantage=float(tested["won"].mean()) if len(tested) else None,
        passes=matched >= PASSING_RATE * len(tested) if has_verdict else None,
        people_tested=len(tested),
        people_matched=matched,
        epsilon=epsilon,
        needs=None if has_verdict else needs_of(people, by_model.index),
        weighted_kappa=_weighted_kappa(both, scale) if scale.is_ordered else None,
    )


def _wins(answers: pd.DataFrame, scale: Scale, all_labels: pd.Series) -> tuple[Flags, Flags]:
    """For each answer, whether the person wins and whether the model does. In a tie both do."""
    if answers.empty:
        return np.empty(0, bool), np.empty(0, bool)
    if scale.is_ordered:
        lead = _lead_in_closeness(answers, scale.positions(all_labels.to_numpy()))
    else:
        lead = _lead_in_agreement(answers)
    return lead >= 0, lead <= 0


def _lead_in_agreement(answers: pd.DataFrame) -> Floats:
    """How many more of the other people agree with the person than with the model."""
    with_person = answers.groupby(["item", "label"])["label"].transform("size") - 1
    agrees = answers["label"] == answers["model"]
    with_model = agrees.groupby(answers["item"].to_numpy()).transform("sum") - agrees
    return np.asarray(with_person - with_model, np.float64)


def _lead_in_closeness(answers: pd.DataFrame, positions: Floats) -> Floats:
    """How much nearer the person is to the other people's mean than the model is.

    Whoever is nearer to that mean has the smaller root mean square difference from their answers.
    """
    person, model = positions[answers["label"]], positions[answers["model"]]
    of_item = pd.Series(person).groupby(answers["item"].to_numpy())
    others = ((of_item.transform("sum") - person) / (of_item.transform("size") - 1)).to_numpy()
    of_person = np.abs(person - others)
    of_model = np.where(np.isnan(model), np.inf, np.abs(model - others))
    # 0.1 and 0.3 are equally far from 0.2, though not in floating point.
    is_tie = np.isclose(of_model, of_person, rtol=0, atol=1e-12 * np.abs(person).max())
    return np.where(is_tie, 0.0, of_model - of_person)


def _p_values(tested: pd.DataFrame, epsilon: float) -> Floats:
    """For each person, that of the t-test of "their mean lead is epsilon or more".

    Where the lead is the same on every item, t is infinite, and its sign decides.
    """
    n, lead, spread = (tested[name].to_numpy(np.float64) for name in ("n", "lead", "spread"))
    t = np.where(lead < epsilon, -np.inf, np.inf)
    np.divide((lead - epsilon) * np.sqrt(n), spread, out=t, where=spread > 0)
    return np.asarray(stdtr(n - 1, t))


def _discoveries(p_values: Floats) -> int:
    """How many hypotheses the Benjamini-Yekutieli procedure rejects.

    `scipy.stats` has it too, but importing that would add to the memory of every refresh.
    """
    rank = np.arange(1, len(p_values) + 1)
    limits = FALSE_DISCOVERY_RATE * rank / (len(rank) * (1 / rank).sum())
    return int(rank[np.sort(p_values) <= limits].max(initial=0))


def _kappa(one: pd.Series, other: pd.Series) -> float | None:
    n, agreed = len(one), int((one == other).sum())
    by_chance = int((one.value_counts() * other.value_counts()).sum())
    return (n * agreed - by_chance) / (n * n - by_chance) if n * n > by_chance else None


def _weighted_kappa(both: pd.DataFrame, scale: Scale) -> float | None:
    """It leaves out the model's answers that have no place on the scale."""
    steps = np.array(scale.steps, np.float64)
    both = both[np.isfinite(np.array(scale.values))[both["model"]]]
    if both.empty:
        return None
    person, model = steps[both["label"]], steps[both["model"]]
    by_chance = person.var() + model.var() + (person.mean() - model.mean()) ** 2
    return float(1 - np.mean((person - model) ** 2) / by_chance) if by_chance else None
