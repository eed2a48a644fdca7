"""Twelve model-written votes, and ways to write, read and re-read them."""

import json
import re
import shlex

import pandas as pd
import pytest

from aggregation.vote_files import read_votes
from annotation.errors import InputError

PEOPLE = ["w1", "w2", "w3"]
VOTES = {
    "p0": ["yes", "yes", "no"],
    "p1": ["no", "no", "no"],
    "p2": ["maybe", "yes", "maybe"],
    "p3": ["no", "yes", "no"],
}
OPTIONS = ["maybe", "no", "yes"]
TRIPLES = [
    (item, *vote) for item, labels in VOTES.items() for vote in zip(PEOPLE, labels, strict=True)
]
BY_ITEM = sorted(map(sorted, VOTES.values()))


def each_vote(row):
    return [row(*vote) for vote in TRIPLES]


def each_item(row):
    return [row(item, labels) for item, labels in VOTES.items()]


def by_person(labels):
    return dict(zip(PEOPLE, labels, strict=True))


def save(folder, content, name="votes.json"):
    path = folder / name
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    elif name.endswith(".csv"):
        pd.DataFrame(content).to_csv(path, index=False)
    elif name.endswith(".parquet"):
        pd.DataFrame(content).to_parquet(path)
    elif name.endswith(".jsonl"):
        path.write_text("".join(f"{json.dumps(row)}\n" for row in content))
    else:
        path.write_text(json.dumps(content, indent=1))
    return path


def triples(file):
    return sorted(file.frame[["item", "annotator", "label"]].itertuples(index=False, name=None))


def by_item(file):
    """Each item's labels, whatever the items and annotators are called."""
    return sorted(sorted(labels) for _, labels in file.frame.groupby("item")["label"])


def advice_in(message):
    """The options that end each line, as a shell would pass them."""
    endings = (re.search(r"--column .*", line) for line in message.splitlines())
    commands = [shlex.split(ending[0]) for ending in endings if ending]
    return [dict(option.split("=", 1) for option in words[1::2]) for words in commands]


def refused(source, **columns):
    """The refusal, and what is read by following each piece of its advice. All of it must work."""
    with pytest.raises(InputError) as caught:
        read_votes(source, columns=columns)
    message = str(caught.value)
    assert advice_in(message), message
    return message, [read_votes(source, columns=columns | more) for more in advice_in(message)]
