"""Works out the scale of a file's labels."""

import numpy as np
import pandas as pd

from aggregation.vote_files.sources import listed
from annotation.errors import InputError
from quality.stats.scales import NOMINAL, SCALES, Scale, as_numbers


def scale_of(labels: "pd.Index[str]", chosen: str | None) -> Scale:
    """It is nominal unless another is chosen. It has values wherever all labels are numbers."""
    if chosen not in (None, *SCALES):
        raise InputError(f'"{chosen}" is not a scale. Choose nominal, ordinal or interval.')
    values = as_numbers(labels)
    if not len(words := labels[np.isnan(values)]):
        return Scale(chosen or NOMINAL, values)
    if chosen not in (None, NOMINAL):
        raise InputError(
            f"--scale {chosen} needs labels that are numbers, since nothing else says what their "
            f"order is, but the votes have {listed(words)}. Replace each label by a number, such "
            "as 1 for the lowest, or leave --scale out."
        )
    return Scale()
