"""What language models' advice adds to one person's vote, and to two, on public sets.

Each item's votes are shuffled, and the first is held out. `labeljury.aggregate` gets the next one
or two, with and without the models' answers. Its score is its agreement with the person held out.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd

import labeljury
from benchmarks.model_sets import add_data_option, in_turns, read_sets
from benchmarks.public_votes import report, unheard

LEAST_GAINS = {1: 1.5, 2: 0.7}
MOST_LOSS, MOST_BY_CHANCE = 1.0, 0.2


def scores(votes: pd.DataFrame, models: pd.DataFrame, *, people: int, seed: int) -> pd.Series:
    """In percent, for `people_label` and for the advised `label`."""
    votes = in_turns(votes, seed=seed)
    held_out = votes[votes["turn"] == 0].set_index("item")["label"]
    given = votes.loc[votes["turn"].between(1, people), ["item", "annotator", "label"]]
    labels = labeljury.aggregate(given, references=models, warn=unheard, note=unheard)
    both = labels.set_index("item")[["people_label", "label"]]
    return 100 * both.eq(held_out, axis="index").mean()


def random_model(votes: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    items = votes["item"].unique()
    labels = np.random.default_rng(seed).choice(sorted(votes["label"].unique()), len(items))
    return pd.DataFrame({"item": items, "model": "random", "label": labels})


def measure(
    votes: pd.DataFrame, models: pd.DataFrame, *, people: int, seed: int
) -> dict[str, float]:
    def with_advice_of(advisers: pd.DataFrame) -> float:
        return float(scores(votes, advisers, people=people, seed=seed)["label"])

    alone, advised = scores(votes, models, people=people, seed=seed)
    random = random_model(votes, seed=seed)
    return {
        "people alone": alone,
        "with advice": advised,
        "gain": advised - alone,
        "random alone": with_advice_of(random) - alone,
        "random added": with_advice_of(pd.concat([models, random])) - advised,
        **{f"only {name}": with_advice_of(own) - alone for name, own in models.groupby("model")},
    }


def beside_experts(*, n_models: int, judged_twice: int, seed: int) -> float:
    """The gain in accuracy in the worst case, simulated: good people, and models that err alike."""
    rng = np.random.default_rng(seed)

    def copied(labels: np.ndarray, accuracy: float) -> np.ndarray:
        mistakes = (labels + rng.integers(1, 3, len(labels))) % 3
        return np.where(rng.random(len(labels)) < accuracy, labels, mistakes)

    def answers(column: str, name: str, labels: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"item": range(len(labels)), column: name, "label": labels})

    truth = rng.integers(3, size=2000)
    people = {"first": truth, "second": truth[:judged_twice]}
    votes = pd.concat(answers("annotator", name, copied(of, 0.98)) for name, of in people.items())
    shared = copied(truth, 0.92)
    models = pd.concat(answers("model", f"m{n}", copied(shared, 0.95)) for n in range(n_models))
    labels = labeljury.aggregate(votes, references=models, note=unheard).set_index("item")
    right = labels[["label", "people_label"]].eq(pd.Series(truth), axis="index").mean()
    return 100 * float(right["label"] - right["people_label"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--shuffles", type=int, default=2)
    options = parser.parse_args()
    sets, targets = read_sets(options.data), {}
    for people, least_gain in LEAST_GAINS.items():
        runs = {
            name: pd.DataFrame(
                measure(*of_set, people=people, seed=seed) for seed in range(options.shuffles)
            )
            for name, of_set in sets.items()
        }
        table = pd.DataFrame({name: run.mean() for name, run in runs.items()}).T
        singles = table.filter(like="only ")
        table = table.drop(columns=singles.columns).assign(
            **{"one model, mean": singles.mean(axis=1), "one model, worst": singles.min(axis=1)}
        )
        by_chance = table.filter(like="random").abs().to_numpy().max()
        gain, worst = table["gain"].mean(), table["gain"].min()
        table.loc["mean"] = table.mean()
        print(f"\nBeside {people} of each item's people:\n{table.round(2).to_string()}")
        targets |= {
            f"beside {people}, a mean gain of {least_gain} points": gain >= least_gain,
            f"beside {people}, no set loses more than {MOST_LOSS}": worst >= -MOST_LOSS,
            f"beside {people}, a random model changes at most {MOST_BY_CHANCE}": (
                by_chance <= MOST_BY_CHANCE
            ),
        }
    print("\nBeside one simulated expert who is 98% right, models that are 88% right gain:")
    for n_models, twice in product((1, 6), (0, 100)):
        gains = [beside_experts(n_models=n_models, judged_twice=twice, seed=s) for s in range(5)]
        print(f"{n_models} of them, with {twice} items judged twice: {np.mean(gains):+.1f}")
    report(targets)


if __name__ == "__main__":
    main()
