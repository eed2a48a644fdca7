"""How many more answers the alternative annotator test needs before it can give a verdict."""

import math
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

# A person is tested on this many items or more, each answered by the model and by someone else.
MIN_ITEMS = 30
MIN_PEOPLE = 2
# The people who are nearest to having enough, among whom the cheapest two are looked for.
NEAREST = 10
MARGIN = 1.6  # In standard deviations.


@dataclass(frozen=True)
class Needs:
    """People's suffice if they go where they help most, and a model's on items drawn at random."""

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
    """Where two people or more have enough shared items, of which the model has too few.

    Of n items drawn from the shared ones that it has not answered, a person has about n * their
    share. The margin makes that enough about nine times in ten.
    """
    shared = people[people.duplicated("item", keep=False)]
    is_open = ~shared["item"].isin(of_model)
    n_open = shared.loc[is_open, "item"].nunique()
    counts = is_open.groupby(shared["annotator"].to_numpy()).agg(["sum", "size"])
    counts = counts[counts["size"] >= MIN_ITEMS]
    lacking = (MIN_ITEMS - counts["size"] + counts["sum"]).clip(lower=0)
    share = counts["sum"].clip(lower=1) / n_open
    needed = (lacking + MARGIN * (lacking * (1 - share)) ** 0.5) / share
    return min(math.ceil(needed.nsmallest(MIN_PEOPLE).max()), n_open)
