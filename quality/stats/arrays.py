"""The array types of the statistics, and a few operations that several of them use."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def sum_by(group: Codes, values: Floats | Flags, size: int) -> Floats:
    """The sum of the values in each group, where the groups are numbered from 0 up to `size`."""
    return np.bincount(group, values, size).astype(np.float64, copy=False)


def factorise(ids: Codes) -> tuple[Codes, Codes]:
    """Number the distinct ids from 0 in ascending order. It returns each number, and those ids."""
    if len(ids) == 0 or int(ids.max()) - int(ids.min()) > len(ids):
        return pd.factorize(ids, sort=True)
    # Ids that lie close together can index a table, which is much quicker than hashing them.
    lowest = ids.min()
    offset = ids - lowest
    is_used = np.bincount(offset) > 0
    return (np.cumsum(is_used) - 1)[offset], np.flatnonzero(is_used) + lowest


def normalise(values: Floats, *, axis: int) -> Floats:
    """Scale the values to sum to 1 along the axis."""
    return np.asarray(values / values.sum(axis=axis, keepdims=True))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """The quotient, or NaN where the divisor is 0."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def softmax(log_joint: Floats) -> Floats:
    """From logs of joint probabilities to posteriors, which sum to 1 along the first axis."""
    posterior = log_joint - log_joint.max(axis=0)
    np.exp(posterior, out=posterior)
    posterior /= posterior.sum(axis=0)
    return np.asarray(posterior)
