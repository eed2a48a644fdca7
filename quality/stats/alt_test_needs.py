"""How many more answers the alternative annotator test needs before it can give a verdict."""

from dataclasses import dataclass
from itertools import combinations

import pandas as pd

# A person is tested on this many items or more, each answered by the model and by someone else.
MIN_ITEMS = 30
MIN_PEOPLE = 2
# The people who are nearest to having enough, among whom the cheapest two are looked for.
NEAREST = 10


@dataclass(frozen=True)
class Needs:
    """These suffice if they go to the items and the people where they help most."""

    from_people: int
    from_model: int


def needs_of(people: pd.DataFrame, of_model: pd.Index) -> Needs:
    """`people` has `annotator, item` without repeats, and `of_model` the model's items.

    Asking the model is cheap, so people are asked for more only where that would not be enough.
    """
    if not (on_any_items := _from_people(people)):
        return Needs(from_people=0, from_model=_from_model(people, of_model))
    if len(of_model) < MIN_ITEMS:
        answered = int(of_model.isin(people["item"]).sum())
        return Needs(from_people=on_any_items, from_model=MIN_ITEMS - answered)
    return Needs(from_people=_from_people(people[people["item"].isin(of_model)]), from_model=0)


def _from_people(people: pd.DataFrame) -> int:
    is_shared = people.duplicated("item", keep=False)
    counts = is_shared.groupby(people["annotator"].to_numpy()).agg(["sum", "size"])
    nearest = counts.nlargest(NEAREST, ["sum", "size"]).index
    busiest = counts.nlargest(NEAREST, ["size", "sum"]).index
    candidates = [
        (max(MIN_ITEMS - shared, 0), size - shared)
        for shared, size in counts.loc[nearest.union(busiest)].to_numpy().tolist()
    ]
    newcomers = [(MIN_ITEMS, 0)] * MIN_PEOPLE

    def cost(one: tuple[int, int], other: tuple[int, int]) -> int:
        """One answer to an item that only the other has answered serves them both."""
        (one_lacks, one_alone), (other_lacks, other_alone) = one, other
        return one_lacks + other_lacks - min(one_alone + other_alone, one_lacks, other_lacks)

    return min(cost(*two) for two in combinations(candidates + newcomers, MIN_PEOPLE))


def _from_model(people: pd.DataFrame, of_model: pd.Index) -> int:
    """Where two people or more have enough shared items, of which the model has too few."""
    shared = people[people.duplicated("item", keep=False)]
    shared = shared.assign(is_answered=shared["item"].isin(of_model))
    counts = shared.groupby("annotator")["is_answered"].agg(["sum", "size"])
    nearest = counts[counts["size"] >= MIN_ITEMS].nlargest(NEAREST, ["sum", "size"])
    unanswered = shared[~shared["is_answered"]]
    candidates = [
        (max(MIN_ITEMS - answered, 0), set(unanswered.loc[unanswered["annotator"] == who, "item"]))
        for who, answered in nearest["sum"].items()
    ]

    def cost(one: tuple[int, set[int]], other: tuple[int, set[int]]) -> int:
        """The model's answer to an item that both have answered serves them both."""
        (one_lacks, one_items), (other_lacks, other_items) = one, other
        return one_lacks + other_lacks - min(len(one_items & other_items), one_lacks, other_lacks)

    return min(cost(*two) for two in combinations(candidates, MIN_PEOPLE))
