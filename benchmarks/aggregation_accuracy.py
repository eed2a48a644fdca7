"""`auto` beside majority and crowd-kit: on public sets, small parts of them, and simulations."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

from benchmarks.public_votes import for_crowd_kit, percent_right, read_set, report, unheard
from labeljury import aggregate
from labeljury.simulation.perception import draw_perception, draw_signals

DEVELOPED_ON = ["rte", "bluebird", "web", "cf", "product", "face"]
HELD_OUT = ["temp", "dog", "ms", "sp", "zc_us", "relevance"]
BINS = 10
SUBSAMPLES, SMALL_ITEMS, SMALL_VOTES = 20, 50, 3
CHANNELS, ANNOTATORS, UNITS, PAIRS_A_UNIT = 10, 28, 200, 20
QUOTAS = (3, 5, 7)


def compare(votes: pd.DataFrame, gold: pd.Series) -> dict[str, float]:
    results = {
        method: aggregate(votes, method, note=unheard).set_index("item")
        for method in ("majority", "dawid-skene", "auto")
    }
    return {
        "crowd-kit DS": percent_right(DawidSkene().fit_predict(for_crowd_kit(votes)), gold),
        **{method: percent_right(result["label"], gold) for method, result in results.items()},
        "calibration": calibration_error(results["auto"].loc[gold.index], gold),
    }


def calibration_error(result: pd.DataFrame, gold: pd.Series) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their sizes."""
    gaps = result["confidence"] - (result["label"] == gold)
    bins = np.ceil(result["confidence"] * BINS).clip(1, BINS)
    return float(gaps.groupby(bins).sum().abs().sum() / len(gold))


def subsamples(votes: pd.DataFrame, gold: pd.Series) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
    n_votes = votes["item"].value_counts().reindex(gold.index)
    for seed in range(SUBSAMPLES):
        chosen = gold[n_votes >= SMALL_VOTES].sample(SMALL_ITEMS, random_state=seed)
        shuffled = votes[votes["item"].isin(chosen.index)].sample(frac=1, random_state=seed)
        yield shuffled.groupby("item").head(SMALL_VOTES), chosen


def simulated_channel(seed: int, quota: int) -> tuple[pd.DataFrame, pd.Series]:
    """As on the server, the pairs of a unit share their annotators."""
    rng = np.random.default_rng(seed)
    perception, signals = draw_perception(rng, ANNOTATORS), draw_signals(rng, UNITS * PAIRS_A_UNIT)
    teams = rng.random((UNITS, ANNOTATORS)).argsort(axis=1)[:, :quota]
    annotator = teams.repeat(PAIRS_A_UNIT, axis=0).ravel()
    item = np.arange(len(signals)).repeat(quota)
    label = perception.says_positive(rng, annotator, signals[item])
    return pd.DataFrame({"item": item, "annotator": annotator, "label": label}), pd.Series(
        signals > 0
    )


def mean_kappa(votes: pd.DataFrame) -> float:
    """Cohen's kappa, averaged over every two annotators who share more than 20 pairs."""
    answers = votes.pivot(index="item", columns="annotator", values="label").to_numpy(float)
    kappas = []
    for one, other in combinations(answers.T, 2):
        if (shared := ~np.isnan(one + other)).sum() > 20:
            p, q = one[shared].mean(), other[shared].mean()
            kappas.append(1 - (one != other)[shared].mean() / (p + q - 2 * p * q))
    return float(np.mean(kappas))


def mean_of(rows: Iterator[dict[str, float]]) -> pd.Series:
    return pd.DataFrame(rows).mean()


def show(title: str, table: pd.DataFrame) -> None:
    rounded = table.round(2).assign(calibration=table["calibration"].round(3))
    print(f"\n{title}\n{rounded.to_string()}", flush=True)


def main() -> None:
    sets = {name: read_set(name) for name in DEVELOPED_ON + HELD_OUT}
    whole = pd.DataFrame({name: compare(*data) for name, data in sets.items()}).T
    parts = {"developed on": DEVELOPED_ON, "held out": HELD_OUT, "all": list(sets)}
    means = pd.DataFrame({part: whole.loc[names].mean() for part, names in parts.items()}).T
    show("Percent right, and auto's calibration error", pd.concat([whole, means]))

    small = mean_of(compare(*part) for data in sets.values() for part in subsamples(*data))
    title = f"{SUBSAMPLES} subsamples of each set: {SMALL_ITEMS} items with {SMALL_VOTES} votes"
    show(title, small.to_frame("mean").T)

    rows = {}
    for quota in QUOTAS:
        channels = [simulated_channel(seed, quota) for seed in range(CHANNELS)]
        rows[f"{quota} votes"] = mean_of(
            compare(votes, gold) | {"kappa": mean_kappa(votes), "positive": gold.mean()}
            for votes, gold in channels
        )
    simulated = pd.DataFrame(rows).T
    show(f"Mean of {CHANNELS} simulated channels", simulated)

    report(
        {
            "auto averages at least 83.5%": whole["auto"].mean() >= 83.5,
            "it is nowhere more than 1.5 points under majority": all(
                whole["auto"] >= whole["majority"] - 1.5
            ),
            "its mean calibration error is at most 0.075": whole["calibration"].mean() <= 0.075,
            "on subsamples it is no worse than majority": small["auto"] >= small["majority"],
            "in simulation it beats majority at 3, 5 and 7 votes": all(
                simulated["auto"] > simulated["majority"]
            ),
        }
    )


if __name__ == "__main__":
    main()
