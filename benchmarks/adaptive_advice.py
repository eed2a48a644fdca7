"""Adaptive quotas with and without language models' advice, on real people's recorded votes.

The items are dealt into speeches of one full unit, and the server's model and planner buy whole
units until nothing is in doubt or the recorded votes run out. Where every item has four votes or
more, one is held out, and labels are scored by their agreement with it.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from aggregation.adaptive.doubt import doubt
from aggregation.adaptive.rounds import plan_round
from aggregation.rules.advice import advised
from aggregation.rules.auto import auto
from aggregation.rules.votes import UNKNOWN, Codes, Votes, last_leader
from annotation.defaults import FIRST_QUOTA
from benchmarks.adaptive_campaigns import ROOM
from benchmarks.model_sets import add_data_option, in_turns, read_sets


@dataclass(frozen=True)
class Records:
    votes: Votes  # All that can be bought.
    turn: Codes  # For each vote, its place among its item's.
    held_out: Codes | None  # For each item.
    speeches: list[Codes]  # The items of each.


def records_of(votes: pd.DataFrame, models: pd.DataFrame, *, seed: int) -> Records:
    votes = in_turns(votes, seed=seed)
    item, items = pd.factorize(votes["item"], sort=True)
    annotator, people = pd.factorize(votes["annotator"], sort=True)
    label, labels = pd.factorize(votes["label"], sort=True)
    answers = models.assign(label=labels.get_indexer(models["label"]))
    by_model = answers.pivot(index="item", columns="model", values="label").reindex(items)
    advisers = by_model.fillna(UNKNOWN).to_numpy(np.intp)
    known = np.full(len(items), UNKNOWN)
    coded = Votes(item, annotator, label, items, len(people), len(labels), known, advisers)
    dealt = np.random.default_rng(seed).permutation(len(items))
    speeches = [dealt[start : start + ROOM] for start in range(0, len(dealt), ROOM)]
    turn = votes["turn"].to_numpy()
    if np.bincount(item).min() <= FIRST_QUOTA + 1:
        return Records(coded, turn, None, speeches)
    held_out = label[turn == 0][np.argsort(item[turn == 0])]
    return Records(coded.only(turn > 0), turn[turn > 0] - 1, held_out, speeches)


def on_two_sides(records: Records) -> Records:
    """The commonest label against the rest, since the paper's task has two sides."""
    votes = records.votes
    sides = (np.arange(votes.n_labels) == votes.counts.sum(axis=0).argmax()).astype(np.intp)
    held_out = None if records.held_out is None else sides[records.held_out]
    return replace(records, votes=votes.recoded(sides.tolist()), held_out=held_out)


def replay(records: Records) -> tuple[Votes, float]:
    """The votes that were bought, and their cost as a share of that of all the recorded ones."""
    recorded = records.votes.counts.sum(axis=1)
    bought = np.full(len(recorded), FIRST_QUOTA)
    units = FIRST_QUOTA * len(records.speeches)
    while True:
        votes = records.votes.only(records.turn < bought[records.votes.item])
        doubts = np.where(bought < recorded, doubt(votes), 0)
        groups = [
            items[group]
            for items in records.speeches
            for group in plan_round(doubts=doubts[items], n_votes=bought[items], room=ROOM).groups
        ]
        if not groups:
            return votes, units / sum(recorded[items].max() for items in records.speeches)
        bought[np.concatenate(groups)] += 1
        units += len(groups)


def measure(records: Records) -> dict[str, float]:
    """In percent. `same` is the share of labels that buying every vote would not have changed."""
    figures = {}
    without = replace(records, votes=replace(records.votes, models=None))
    for name, run in {"without": without, "with": records}.items():
        votes, cost = replay(run)
        labels, of_all = (last_leader(advised(auto)(of))[0] for of in (votes, run.votes))
        figures[f"cost {name}"] = 100 * cost
        figures[f"same {name}"] = 100 * float((labels == of_all).mean())
        if run.held_out is not None:
            figures[f"score {name}"] = 100 * float((labels == run.held_out).mean())
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--shuffles", type=int, default=4)
    options = parser.parse_args()
    shuffles = {
        name: [records_of(*of_set, seed=seed) for seed in range(options.shuffles)]
        for name, of_set in read_sets(options.data).items()
    }
    for title, reduce in {"The sets' labels": lambda same: same, "Two sides": on_two_sides}.items():
        runs = {
            name: pd.DataFrame(measure(reduce(records)) for records in of_set).mean()
            for name, of_set in shuffles.items()
        }
        table = pd.DataFrame(runs).T
        table.loc["mean"] = table.mean()
        table["saving"] = 100 * (1 - table["cost with"] / table["cost without"])
        print(f"\n{title}:\n{table.round(1).to_string()}")


if __name__ == "__main__":
    main()
