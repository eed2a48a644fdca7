"""May language models replace a campaign's people, and where do the two differ?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.errors import InputError
from annotation.wording import some_of
from quality.audit.campaign import Campaign
from quality.audit.judging import Verdicts
from quality.stats.alt_test import AltTest, alt_test
from quality.stats.alt_test_words import verdict_sentence
from quality.stats.model_differences import differences
from quality.stats.scales import Scale, as_numbers

FIGURES = {
    "answers": "int64",
    "kappa": "float64",
    "winning_rate": "float64",
    "advantage": "float64",
    "passes": "boolean",
}
COLUMNS = {"model": "str", **FIGURES, **{f"counted_{name}": of for name, of in FIGURES.items()}}
CLASSES = ("not positive", "positive", "a label that no person chose")


@dataclass(frozen=True)
class Tested:
    """One model's test against all the people's answers, and against those that count."""

    name: str
    of_all: AltTest
    of_counted: AltTest

    @property
    def verdict(self) -> str:
        """The answers that count decide, since whoever pasted from a model flatters it."""
        sentence = verdict_sentence(self.name, self.of_counted)
        if self.of_all.passes in (None, self.of_counted.passes):
            return sentence
        outcome = "pass" if self.of_all.passes else "not pass"
        return f"{sentence} With the work that is set aside, it would {outcome}."


@dataclass(frozen=True)
class ModelFindings:
    tested: list[Tested]  # Those that pass come first, and then the order is by advantage.
    differences: pd.DataFrame  # As `model_differences` gives them, with items and labels as text.

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            [
                one.name,
                *(getattr(of, name) for of in (one.of_all, one.of_counted) for name in FIGURES),
            ]
            for one in self.tested
        ]
        return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)

    @property
    def answer(self) -> str:
        """One sentence on all the models."""
        passing = [one.name for one in self.tested if one.of_counted.passes]
        judged = sum(one.of_counted.passes is not None for one in self.tested)
        if len(self.tested) == 1 or not judged:
            return self.tested[0].verdict
        models = f"the {judged:,} models tested"
        if not passing:
            none = f"None of {models} may" if judged > 1 else "The one model tested should not"
            return f"{none} replace these people on this evidence."
        of_all = f"{len(passing):,} of {models}" if judged > 1 else "The one model tested"
        return f"{of_all} may replace these people: {some_of(passing)}."


def check_epsilon(epsilon: float) -> None:
    if not 0 <= epsilon < 1:
        raise InputError(f"--epsilon must be 0 or more, and under 1, not {epsilon}.")


def compare_models(campaign: Campaign, verdicts: Verdicts, *, epsilon: float) -> ModelFindings:
    people, models, labels, scale = _coded(campaign)
    counted = people[~people["annotator"].isin(verdicts.set_aside)]
    tested = [
        Tested(
            name,
            alt_test(people, models[models["annotator"] == code], scale=scale, epsilon=epsilon),
            alt_test(counted, models[models["annotator"] == code], scale=scale, epsilon=epsilon),
        )
        for code, name in campaign.names.items()
        if code < 0
    ]
    differing = differences(counted, models, scale=scale)
    differing["item"] = campaign.file.compact["item"].cat.categories[differing["item"]]
    for column in ("people_label", "models_label"):
        differing[column] = labels[differing[column]]
    return ModelFindings(sorted(tested, key=_rank), differing)


def _rank(one: Tested) -> tuple[bool, float, int, str]:
    """The test's authors compare models by their advantage."""
    test = one.of_counted
    return not test.passes, -(test.advantage or 0), -test.answers, one.name


def _coded(campaign: Campaign) -> tuple[pd.DataFrame, pd.DataFrame, "pd.Index[str]", Scale]:
    """The people's answers and the models' in the same codes, with their labels and scale."""
    chosen, given = campaign.file.compact["label"].cat.categories, campaign.model_answers["label"]
    if campaign.positive and not campaign.scale.is_ordered:
        label = np.select([given.isin(campaign.positive), given.isin(chosen)], [1, 0], 2)
        models = campaign.model_answers.assign(label=label)
        return campaign.work.answers, models, pd.Index(CLASSES), Scale()
    labels = chosen.append(pd.Index(given).difference(chosen))
    models = campaign.model_answers.assign(label=labels.get_indexer(pd.Index(given)))
    return campaign.answers, models, labels, Scale(campaign.scale.kind, as_numbers(labels))
