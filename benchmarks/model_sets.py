"""The public sets in which people and language models answered the same items.

Calderon, Reichart and Dror gathered them (ACL 2025; github.com/nitaytech/AltTest, which credits
their collectors). `labels.csv` is people's work, and `models.csv` is model-labelled.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.public_votes import FOLDER

FEWEST_VOTES = 3


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=FOLDER.with_name("people-and-models"),
        help="a folder of sets, each with labels.csv and models.csv",
    )


def read_sets(folder: Path) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """Each set's votes and models' answers, on the items with three votes or more."""
    sets = {}
    for path in sorted(folder.glob("*/models.csv")):
        votes, models = (
            pd.read_csv(file, dtype=str, keep_default_na=False)
            for file in (path.with_name("labels.csv"), path)
        )
        votes = votes[votes.groupby("item")["item"].transform("size") >= FEWEST_VOTES]
        sets[path.parent.name] = votes, models[models["item"].isin(votes["item"])]
    return sets or sys.exit(f"{folder} has no set. Set SHARED_DATA or --data.")


def in_turns(votes: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """With a `turn` column, which numbers each item's votes from 0 in a random order."""
    shuffled = votes.iloc[np.random.default_rng(seed).permutation(len(votes))]
    return shuffled.assign(turn=shuffled.groupby("item").cumcount())
