"""Plants copiers and clickers in public crowds, and counts whom each policy catches and wrongs."""

import argparse

import numpy as np
import pandas as pd

from benchmarks.public_votes import read_set, report, unheard
from labeljury import audit

# The policy's parameters are chosen on the first half alone.
HALVES = {
    "tuning": ("rte", "bluebird", "web", "sp", "product"),
    "held out": ("temp", "dog", "ms", "zc_us", "face"),
}
COPIERS = (("close", 0.95), ("close", 0.95), ("loose", 0.85), ("loose", 0.85))
LEAST = {"close caught": 0.97, "loose caught": 0.90, "clickers caught": 0.95}
MOST = {"good wronged": 0.003, "good suspected": 0.03}
SET_ASIDE = ("low_quality", "unreliable")


def better_half(votes: pd.DataFrame, gold: pd.Series) -> list[str]:
    """By Cohen's kappa with the gold, of those with more than 20 scored answers."""
    scored = votes.assign(gold=votes["item"].map(gold)).dropna(subset="gold")
    kappas = pd.Series(
        {
            annotator: cohens_kappa(rows["label"], rows["gold"])
            for annotator, rows in scored.groupby("annotator")
            if len(rows) > 20
        }
    ).dropna()
    return kappas.index[kappas >= kappas.median()].tolist()


def cohens_kappa(one: pd.Series, other: pd.Series) -> float:
    by_chance = (one.value_counts(normalize=True) * other.value_counts(normalize=True)).sum()
    return ((one == other).mean() - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan


def plant(votes: pd.DataFrame, good: list[str], seed: int) -> tuple[pd.DataFrame, dict[str, str]]:
    rng = np.random.default_rng(seed)
    sizes = votes.groupby("annotator").size()
    sources = rng.choice(sizes.index[sizes >= 100], len(COPIERS), replace=False)
    roles = {str(annotator): "good" for annotator in good if annotator not in sources}
    planted = []
    for source, (role, keeps) in zip(sources, COPIERS, strict=True):
        copied = votes[votes["annotator"] == source].head(300)
        pooled = rng.choice(votes["label"], len(copied))
        labels = np.where(rng.random(len(copied)) < keeps, copied["label"], pooled)
        planted.append((role, copied["item"].to_numpy(), labels))
    for _ in range(2):
        items = rng.choice(votes["item"].unique(), 100, replace=False)
        planted.append(("clicker", items, rng.choice(votes["label"].unique(), 100)))
    frames = [votes]
    for number, (role, items, labels) in enumerate(planted):
        roles[name := f"planted {number}"] = role
        frames.append(pd.DataFrame({"annotator": name, "item": items, "label": labels}))
    return pd.concat(frames, ignore_index=True), roles


def outcomes(name: str, seeds: int, *, positive: bool) -> pd.DataFrame:
    """A row for each cheat and good annotator, under each seed and policy."""
    votes, gold = read_set(name)
    good, labels, tables = better_half(votes, gold), votes["label"], []
    chosen = labels.max() if positive and labels.nunique() == 2 else None
    for seed in range(seeds):
        answers, roles = plant(votes, good, seed)
        options = {"method": "majority", "scale": "nominal", "note": unheard}
        found = audit(answers, positive=chosen, **options).annotators
        found = found.assign(role=found["annotator"].map(roles)).dropna(subset="role")
        tables.append(found.assign(policy="paper", level=found["paper_level"], suspected=False))
        tables.append(found.assign(policy="calibrated"))
    return pd.concat(tables, ignore_index=True)[["policy", "role", "level", "suspected"]]


def shares(results: pd.DataFrame) -> dict[str, float]:
    """Of one policy's outcomes."""
    role = results["role"]
    convicted, set_aside = results["level"] == "unreliable", results["level"].isin(SET_ASIDE)
    caught = convicted | results["suspected"]
    return {
        "close caught": caught[role == "close"].mean(),
        "close convicted": convicted[role == "close"].mean(),
        "loose caught": caught[role == "loose"].mean(),
        "loose convicted": convicted[role == "loose"].mean(),
        "clickers caught": set_aside[role == "clicker"].mean(),
        "good wronged": set_aside[role == "good"].mean(),
        "good suspected": results["suspected"][role == "good"].mean(),
    }


def table_of(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    rows = {
        (title, policy): shares(of_policy)
        for title, results in parts.items()
        for policy, of_policy in results.groupby("policy", sort=False)
    }
    return pd.DataFrame(rows).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*HALVES["tuning"], *HALVES["held out"]])
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument(
        "--positive", action="store_true", help="apply the accept-rate rule to two-class sets"
    )
    options = parser.parse_args()
    by_set = {
        name: outcomes(name, options.seeds, positive=options.positive) for name in options.sets
    }
    by_half = {
        half: pd.concat([by_set[name] for name in names], ignore_index=True)
        for half, names in HALVES.items()
        if set(names) <= set(by_set)
    }
    table = table_of(by_set | by_half | {"all": pd.concat(by_set.values(), ignore_index=True)})
    print(table.to_string(float_format="{:.2%}".format))
    overall = table.loc["all", "calibrated"]
    report(
        {f"{name}: at least {least:.0%}": overall[name] >= least for name, least in LEAST.items()}
        | {f"{name}: at most {most:.1%}": overall[name] <= most for name, most in MOST.items()}
    )


if __name__ == "__main__":
    main()
