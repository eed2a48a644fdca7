"""Refuses, before the long work, a campaign that would take too much memory or time."""

import numpy as np

from aggregation.rules.design import FEW_LABELS
from annotation.errors import InputError
from annotation.limits import COMPARISONS, CONFUSION_CELLS
from quality.stats.candidates import MIN_SHARED
from quality.stats.coded_answers import CodedAnswers


def refuse_too_large(answers: CodedAnswers) -> None:
    cells = np.count_nonzero(answers.label_counts) * answers.n_labels
    if answers.n_labels > FEW_LABELS and cells > CONFUSION_CELLS.value:
        raise InputError(
            f"Telling how {answers.n_annotators:,} annotators confuse {answers.n_labels:,} labels "
            f"takes {cells:,} cells, more than {CONFUSION_CELLS}. Split the file by its items, or "
            "raise the limit and allow 10 MB for each million."
        )
    if (comparisons := _comparisons(answers)) > COMPARISONS.value:
        raise InputError(
            f"Comparing each two of {answers.n_annotators:,} annotators takes {comparisons:,} "
            f"comparisons, more than {COMPARISONS}. Split the file by its annotators, or raise "
            "the limit and allow more time."
        )


def _comparisons(answers: CodedAnswers) -> int:
    """One for every two answers to an item, or if that is fewer, for every two people and label."""
    is_compared = answers.answers_of_person >= MIN_SHARED
    people, of_item = int(is_compared.sum()), np.bincount(answers.item[is_compared[answers.person]])
    return min(int((of_item * (of_item - 1)).sum()), people * (people - 1) * answers.n_labels) // 2
