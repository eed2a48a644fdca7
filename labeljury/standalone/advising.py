"""Puts language models' answers beside a file's votes, as advice."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from aggregation.rules.advice import Worth
from aggregation.rules.advice.words import worth_in_words
from aggregation.rules.votes import UNKNOWN
from aggregation.vote_files import CodedVotes, Gold
from aggregation.vote_files.model_labels import answers_to, nothing_fits
from aggregation.vote_files.sources import listed
from annotation.wording import plural


def with_advisers(
    coded: CodedVotes, models: Mapping[str, Gold], warn: Callable[[str], None]
) -> CodedVotes:
    """Answers to items that no person judged are left out, so those items get no label."""
    items = coded.votes.item_ids
    given = pd.DataFrame({name: answers_to(items, coded.labels, of) for name, of in models.items()})
    answers = given.apply(lambda labels: coded.labels.get_indexer(labels))
    for message in dict.fromkeys(text for model in models.values() for text in model.warnings):
        warn(message)
    for source in dict.fromkeys(model.name for model in models.values()):
        names = [name for name, model in models.items() if model.name == source]
        is_unfit = answers[names] == UNKNOWN
        if is_unfit.all(axis=None):
            raise nothing_fits(source, items, coded.labels)
        if len(strange := given[names][is_unfit].melt()["value"].dropna()):
            warn(
                f"{source}: left out {plural(len(strange), 'answer')} with a label that no person "
                f"chose: {listed(strange.unique())}"
            )
    return replace(coded, votes=replace(coded.votes, models=answers.to_numpy(np.intp)))


def advice_in_words(labels: pd.DataFrame, worth: Worth, names: list[str]) -> str:
    changed = int((labels["label"] != labels["people_label"]).sum())
    return worth_in_words(worth, names, changed=changed, labels=len(labels), item="item")
