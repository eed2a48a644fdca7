"""A project with `advice=true`."""

import pandas as pd
import pytest
from django.forms import model_to_dict
from django.urls import reverse

from aggregation.adjudication.rulings import rule
from annotation.corrections.texts import correct_text
from annotation.corrections.withdrawing import withdraw
from annotation.loading.removing import remove_reference
from annotation.log import COMMAND_LINE
from annotation.models import Unit
from labeljury import aggregate
from labeljury.exports import ExportRequest, export
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from quality.models import Score
from quality.scoring.history import judgments_of, marked
from tests.support.advised_crowd import crowd, load_into
from tests.support.api import Api
from tests.support.exported import exported
from tests.support.pages import words

ITEMS = 120
TRUTH, VOTES, MODELS = crowd(
    items=ITEMS + 1, people={"ana": 0.8, "ben": 0.8}, models={"sharp*": 0.95}
)
UNJUDGED = f"c{ITEMS + 1}"


@pytest.fixture
def zoo(campaign):
    zoo = campaign(claims=ITEMS + 1, policy="off")
    load_into(zoo, votes=VOTES[VOTES["item"] != UNJUDGED], models=MODELS)
    refresh(zoo.project)
    return zoo


def turn_advice(zoo, value):
    change_settings(project=zoo.project, settings={"advice": value})
    refresh(zoo.project)


def labels_in(zoo):
    return exported(zoo.project)["labels"].set_index("claim_id")


def advised_away(zoo):
    return zoo.project.pair_labels.exclude(label_before_advice="").order_by("pk")


def test_advice_is_off_by_default_and_turning_it_off_again_leaves_no_trace(zoo):
    before = labels_in(zoo)
    assert "people_label" not in before
    turn_advice(zoo, "true")
    advised = labels_in(zoo)
    assert advised["people_label"].equals(before["label"])
    assert UNJUDGED not in advised.index
    right = [(of["label"] == TRUTH[of.index]).mean() for of in (before, advised)]
    assert right[1] > right[0] + 0.05
    assert advised.filter(regex="^n_|agreement").equals(before.filter(regex="^n_|agreement"))
    stored = dict(zoo.project.pair_labels.values_list("pair__claim_key", "label"))
    assert stored == advised["label"].to_dict()
    turn_advice(zoo, "false")
    assert labels_in(zoo).equals(before)
    assert not advised_away(zoo).exists()


def test_advice_reaches_nothing_by_which_people_are_judged_or_that_experts_see(zoo):
    def seen():
        expert = Api.of(zoo.member("eve", "expert"))
        return (
            [model_to_dict(score, exclude=["id"]) for score in Score.objects.order_by("member")],
            [row.agreed for row in marked(list(judgments_of(ana, "crowd")))],
            expert.rows("adjudication/"),
            exported(zoo.project)["annotators"].to_dict(),
        )

    ana = zoo.project.members.get(name="ana")
    before = seen()
    turn_advice(zoo, "true")
    assert advised_away(zoo).filter(pair__doubt__isnull=False).exists()
    assert seen() == before


def test_expert_is_shown_the_peoples_label_and_a_researcher_both(zoo, client):
    turn_advice(zoo, "true")
    label = advised_away(zoo).first()
    assert (label.people_label, label.label) == ("explicit", "no_mention")
    client.force_login(zoo.member("eve", "expert").account)
    case = client.get(reverse("case", args=["zoo", label.pk]))
    assert "people's votes give it the label “ Explicit ”" in words(case)
    researcher = zoo.member("res", "researcher")
    client.force_login(researcher.account)
    speech = client.get(reverse("speech", args=["zoo", label.pair.speech_id]))
    assert "By advice; people alone give Explicit" in words(speech)
    results = [row["result"] for row in Api.of(researcher).rows("pairs/", label="no_mention")]
    assert sum(of["people_label"] == "explicit" for of in results) == advised_away(zoo).count()


def test_experts_and_rulings_are_never_advised(zoo):
    turn_advice(zoo, "true")
    ruled, voted = [label.pair for label in advised_away(zoo)[:2]]
    rule(pair=ruled, label="explicit", author=zoo.member("eve", "expert").account)
    split = VOTES[VOTES["item"] == voted.claim_key].assign(annotator=["eli", "eva"])
    load_into(zoo, votes=split, audience="experts")
    refresh(zoo.project)
    rows = labels_in(zoo).loc[[ruled.claim_key, voted.claim_key]]
    assert rows["source"].tolist() == ["ruling", "experts"]
    assert set(rows["label"]) == set(rows["people_label"]) == {"explicit"}


def test_removing_the_model_removes_its_advice(zoo):
    before = labels_in(zoo)
    turn_advice(zoo, "true")
    remove_reference(reference=zoo.project.references.get(), actor=COMMAND_LINE)
    refresh(zoo.project)
    assert labels_in(zoo).equals(before)


def test_loaded_answer_to_a_corrected_claim_advises_only_once_it_is_loaded_again(zoo):
    turn_advice(zoo, "true")
    pair = advised_away(zoo).first().pair
    correct_text(target=pair, text="Another claim.", answers_stand=False)
    load_into(zoo, votes=VOTES[VOTES["item"] == pair.claim_key])
    refresh(zoo.project)
    assert labels_in(zoo).loc[pair.claim_key, "label"] == "explicit"
    assert advised_away(zoo).exists()
    load_into(zoo, models=MODELS)
    refresh(zoo.project)
    assert labels_in(zoo).loc[pair.claim_key, "label"] == "no_mention"


def test_card_says_what_was_done_also_ahead_of_the_refresh(zoo, tmp_path):
    def card(name):
        export(project=zoo.project, folder=tmp_path / name, request=ExportRequest())
        return (tmp_path / name / "README.md").read_text()

    assert "advised" not in card("off")
    change_settings(project=zoo.project, settings={"advice": "true"})
    foreseen = card("ahead")
    refresh(zoo.project)
    assert card("after") == foreseen
    changed = advised_away(zoo).count()
    assert f"Advice changed {changed} of {ITEMS} labels. The answers of sharp\\* weigh" in foreseen
    assert "Language models advised these labels" in foreseen


def test_export_holds_what_it_takes_to_repeat_the_advice(zoo, tmp_path):
    turn_advice(zoo, "true")
    withdraw(target=zoo.pair("s1", "c1"))
    export(project=zoo.project, folder=tmp_path / "out", request=ExportRequest())
    models = tmp_path / "out/model_answers.csv"
    assert set(pd.read_csv(models)["claim_id"]) == set(TRUTH.index) - {"c1"}
    again = aggregate(
        tmp_path / "out/answers.csv",
        "majority",
        references=models,
        gold=tmp_path / "out/labels.csv",
    )
    assert again.attrs["accuracy"] == 1 > again.attrs["people_accuracy"]


def test_card_claims_no_advice_from_a_model_without_weight(zoo, tmp_path):
    load_into(zoo, models=MODELS.assign(label="explicit"))
    turn_advice(zoo, "true")
    export(project=zoo.project, folder=tmp_path / "out", request=ExportRequest())
    assert "was turned on, but it changed no label" in (tmp_path / "out/README.md").read_text()


def test_adaptive_batch_asks_again_about_fewer_pairs_under_advice(campaign):
    def asked_again(advice):
        zoo = campaign(slug=f"zoo-{advice}", claims=ITEMS + 1, policy="off", advice=advice)
        load_into(zoo, models=MODELS)
        zoo.open(adaptive=True)
        zoo.member("cat")
        for name, own in VOTES.groupby("annotator"):
            given = own.set_index("item")["label"]
            zoo.work_through(name, answer=lambda claim, given=given: given[f"c{claim[6:-1]}"])
        refresh(zoo.project)
        return Unit.objects.filter(batch__project=zoo.project, round=2).count()

    assert 0 < asked_again("true") < asked_again("false")
