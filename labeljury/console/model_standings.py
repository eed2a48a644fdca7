"""What the Models page and its API say, from the figures of the last refresh."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from aggregation.adjudication.spot_checks import awaiting_spot_check
from aggregation.labels.advice_table import advice_in_words
from aggregation.labels.model_answers import read_model_answers
from aggregation.labels.pair_votes import Tally, tally_of, votes_on
from aggregation.labels.standing_rulings import standing_rulings
from annotation.models import Pair, Project, Reference
from labeljury.models import StoredModelFigures, TableBlock
from labeljury.refresh.stored_tables import stored_table
from quality.scoring.model_reports import ModelFigures
from quality.stats.alt_test import AltTest
from quality.stats.alt_test_needs import Needs
from quality.stats.alt_test_words import verdict_sentence


@dataclass(frozen=True)
class Standing:
    model: Reference
    answers: int
    on_all: AltTest
    on_counted: AltTest

    @property
    def verdict(self) -> str:
        """By the work that counts, since a model easily beats those who were set aside."""
        return verdict_sentence(self.model.name, self.on_counted, item="pair")


@dataclass(frozen=True)
class Difference:
    pair: Pair
    tally: Tally
    models: dict[str, list[str]]  # The names of those that gave each label.
    is_referred: bool


def figures_of(project: Project) -> ModelFigures:
    stored = StoredModelFigures.objects.filter(project=project, project__references__isnull=False)
    figures: ModelFigures | None = stored.values_list("figures", flat=True).first()
    return figures or ModelFigures(models=[], differing=0, most_different=[])


def standings_in(project: Project, figures: ModelFigures) -> list[Standing]:
    """The best first. A model that has since been removed is left out."""
    models = project.references.in_bulk()
    standings = [
        Standing(models[of["id"]], of["answers"], _test(of["on_all"]), _test(of["on_counted"]))
        for of in figures["models"]
        if of["id"] in models
    ]
    return sorted(standings, key=_merit, reverse=True)


def _test(stored: dict[str, Any]) -> AltTest:
    return replace(AltTest(**stored), needs=stored["needs"] and Needs(**stored["needs"]))


def _merit(standing: Standing) -> tuple[bool, bool, float, int]:
    test = standing.on_counted
    return bool(test.passes), test.passes is not None, test.advantage or 0, test.answers


def advice_taken(project: Project) -> str:
    """In words; empty if the last refresh took none."""
    return "".join(map(advice_in_words, stored_table(project, TableBlock.Table.ADVICE)))


def open_differences(project: Project, figures: ModelFigures) -> list[int]:
    """The pairs' ids, in order. Those that wait for a spot check must keep their votes unseen."""
    pairs = (
        Pair.objects.in_use()
        .filter(pk__in=figures["most_different"])
        .exclude(pk__in=standing_rulings(project).values("pair"))
        .exclude(pk__in=awaiting_spot_check(project).values("pair"))
    )
    still_open = set(pairs.values_list("pk", flat=True))
    return [pk for pk in figures["most_different"] if pk in still_open]


def differences_on(project: Project, pair_ids: Sequence[int]) -> list[Difference]:
    found = Pair.objects.select_related("speech").defer("speech__text", "speech__cues")
    by_id = found.in_bulk(pair_ids)
    pairs = [by_id[pk] for pk in pair_ids if pk in by_id]
    votes = votes_on(project, pairs, name_field="pseudonym")
    referred = set(project.referrals.filter(pair__in=pair_ids).values_list("pair", flat=True))
    names = dict(project.references.values_list("pk", "name"))
    models: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for model, pair, code in sorted(read_model_answers(project, pair_ids).to_numpy().tolist()):
        if model in names:
            models[pair].setdefault(project.task.answer_keys[code], []).append(names[model])
    return [
        Difference(of, tally_of(project.task, votes[of.pk]), models[of.pk], of.pk in referred)
        for of in pairs
    ]
