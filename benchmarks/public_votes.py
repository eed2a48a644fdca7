"""The public sets of votes with gold, which are read in place, and what their benchmarks share."""

import os
import sys
from pathlib import Path

import pandas as pd

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
FOLDER = Path(os.environ.get("SHARED_DATA", DEFAULT_DATA)) / "crowd-labels"


def read_set(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The votes, and the right label of each item that has one."""
    if not (FOLDER / name).is_dir():
        sys.exit(f"{FOLDER / name} is missing. Set SHARED_DATA to the folder of the public sets.")
    votes, gold = (pd.read_csv(FOLDER / name / f"{part}.csv") for part in ("labels", "gold"))
    return votes, gold[gold["item"].isin(votes["item"])].set_index("item")["label"]


def unheard(message: str) -> None:
    """Takes the messages of `aggregate` and `audit`, which would bury the figures."""


def for_crowd_kit(votes: pd.DataFrame) -> pd.DataFrame:
    return votes.rename(columns={"item": "task", "annotator": "worker"})


def percent_right(labels: pd.Series, gold: pd.Series) -> float:
    return 100 * float((labels.reindex(gold.index) == gold).mean())


def report(targets: dict[str, bool]) -> None:
    """Say which targets were met, and fail if one was not."""
    print()
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
