"""Files that do not say who gave each vote."""

import numpy as np
import pandas as pd
import pytest

from annotation.errors import InputError
from labeljury import aggregate, audit

pytestmark = pytest.mark.filterwarnings("ignore:.*does not say who gave each vote")

YES = np.random.default_rng(0).integers(8, size=300)
# Sorted, so that the first place nearly always says yes and agrees with the second.
LISTS = pd.DataFrame({"id": range(300), "labels": [["yes"] * n + ["no"] * (7 - n) for n in YES]})
MAJORITY = np.where(YES > 3, "yes", "no").tolist()


def test_default_method_is_majority_and_one_that_weighs_people_is_refused():
    labels = aggregate(LISTS)
    assert (labels["label"].tolist(), labels.attrs["method"]) == (MAJORITY, "majority")
    with pytest.raises(InputError, match=r"nobody to weigh\. Use --method majority"):
        aggregate(LISTS, "dawid-skene")


@pytest.mark.parametrize("policy", ["calibrated", "paper"])
def test_audit_rates_nobody_and_the_order_of_a_list_moves_no_kappa(policy):
    result = audit(LISTS, policy=policy)
    assert set(result.annotators["level"]) == {"pending"}
    assert result.labels["label"].tolist() == MAJORITY
    assert result.annotators["reasons"].str.startswith("stands for no one person").all()
    assert "nobody is rated" in result.report()
    assert result.kappas["kappa"].sub(result.summary["alpha"]).abs().max() < 0.15
    backwards = audit(LISTS.assign(labels=LISTS["labels"].str[::-1]), policy=policy)
    pd.testing.assert_frame_equal(backwards.kappas, result.kappas)
