"""The Models page and its API, and sending pairs to adjudication."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import labeljury
from aggregation.adjudication.queue import queue_of
from aggregation.adjudication.referrals import refer
from aggregation.adjudication.rulings import rule, withdraw
from annotation.loading.removing import remove_reference
from annotation.log import COMMAND_LINE
from labeljury.refresh.running import outdate, refresh
from labeljury.refresh.stages.labels import Labels
from quality.models import Score
from quality.scoring.verdicts import overrule
from tests.support.advised_crowd import crowd, load_into
from tests.support.api import Api
from tests.support.pages import heading, press, words
from tests.support.refreshing import meanwhile

PAGE = "/projects/zoo/models/"
PEOPLE = {"ana": 0.85, "ben": 0.85, "cat": 0.85}
_, VOTES, MODELS = crowd(items=100, people=PEOPLE, models={"<b>keen": 0.97, "dull": 0.55})


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(claims=100, policy="off")
    zoo.admin = zoo.member("root", "admin")
    client.force_login(zoo.admin.account)
    return zoo


def compared(zoo, votes=VOTES, models=MODELS):
    load_into(zoo, votes=votes, models=models)
    refresh(zoo.project)
    return Api.of(zoo.admin)


def with_a_contrary_model(zoo):
    """It differs from three unanimous people on the pairs that are returned, and on no other."""
    agreed = VOTES[VOTES.groupby("item")["label"].transform("nunique") == 1]
    answers = agreed.drop_duplicates("item").head(3).drop(columns="annotator")
    other = {"explicit": "no_mention", "no_mention": "explicit"}
    api = compared(zoo, models=answers.assign(model="contrary", label=answers["label"].map(other)))
    rows = api.rows("models/differences/")
    assert {row["claim_id"] for row in rows} == set(answers["item"])
    return api, [row["id"] for row in rows]


def test_page_leads_with_the_verdict_and_has_the_figures_of_audit(zoo, client):
    assert heading(client.get(PAGE)) == "Could a language model do this work?"
    load_into(zoo, votes=VOTES, models=MODELS)
    assert heading(client.get(PAGE)) == "The models are being compared"
    refresh(zoo.project)
    page = client.get(PAGE)
    assert heading(page) == "<b>keen may replace these people"
    assert "it does as well as 3 of the 3 people tested" in words(page)
    assert "Does not pass" in words(page)

    audited = labeljury.audit(VOTES, references=MODELS).models.set_index("model")
    for row in Api.of(zoo.admin).get("models/comparison/")["models"]:
        for figure in ("answers", "kappa", "winning_rate", "advantage", "passes"):
            assert row["on_all"][figure] == pytest.approx(audited.loc[row["model"], figure])


def test_without_a_verdict_it_says_how_many_more_judgments_one_takes(zoo, client):
    compared(zoo, votes=VOTES[VOTES["annotator"] == "ana"])
    page = client.get(PAGE)
    assert heading(page) == "There is no verdict yet"
    assert "about 30 more judgments" in words(page)


def test_verdict_is_by_the_answers_that_count(zoo, client):
    people = {"ana": 0.98, "ben": 0.98, "spam1": 0.5, "spam2": 0.5, "spam3": 0.5}
    _, votes, models = crowd(items=100, people=people, models={"fair": 0.85})
    api = compared(zoo, votes, models)
    for score in Score.objects.filter(member__name__startswith="spam"):
        overrule(member=score.member, audience="crowd", level="unreliable", actor=zoo.admin.account)
    refresh(zoo.project)
    [standing] = api.get("models/comparison/")["models"]
    assert (standing["on_all"]["passes"], standing["on_counted"]["passes"]) == (True, False)
    page = client.get(PAGE)
    assert heading(page) == "No model is shown to replace these people"
    assert "On all answers: passes" in words(page)


def test_admin_sends_pairs_to_the_front_of_the_queue_and_takes_one_back(zoo, client):
    _, pairs = with_a_contrary_model(zoo)

    def queued():
        return list(queue_of(zoo.project).values_list("pair", flat=True))

    assert not set(pairs) & set(queued())
    assert "Tick the pairs" in words(press(client, PAGE, "Send the ticked pairs to adjudication"))
    other_tab = client.get(PAGE)
    sent = press(client, PAGE, "Send the ticked pairs to adjudication", pair=pairs[:2])
    assert "Sent 2 pairs" in words(sent)
    assert "Sent 1 pair " in words(press(client, other_tab, "Send all 3 on this page", pair=pairs))
    assert queued()[:3] == sorted(pairs)
    outdate(zoo.project)
    refresh(zoo.project)
    assert queued()[:3] == sorted(pairs)
    assert "Taken back" in words(press(client, PAGE, "Take back"))
    assert set(pairs) & set(queued()) == set(pairs[1:])


def test_expert_rules_on_a_sent_pair_without_seeing_the_model(zoo, client):
    api, pairs = with_a_contrary_model(zoo)
    assert api.post("models/refer/", ids=[pairs[0]]) == {"pairs": 1}
    eve = zoo.member("eve", "expert")
    client.force_login(eve.account)
    queue = client.get("/projects/zoo/adjudication/")
    case = press(client, queue, "Start ruling")
    assert "Sent by an admin" in words(queue)
    assert case.wsgi_request.path.endswith(f"/{pairs[0]}/")
    assert "contrary" not in queue.text + case.text
    assert Api.of(eve).rows("adjudication/")[0]["about"] == "referral"

    ruling = rule(
        pair=zoo.speech("s1").pairs.get(pk=pairs[0]), label="implicit", author=eve.account
    )
    assert [row["id"] for row in api.rows("models/differences/")] == pairs[1:]
    refresh(zoo.project)
    assert not queue_of(zoo.project).filter(pair=pairs[0]).exists()
    withdraw(ruling=ruling, actor=eve.account)
    refresh(zoo.project)
    assert queue_of(zoo.project).first().pk == pairs[0]


def test_sent_pair_can_be_taken_back_once_its_model_is_gone(zoo, client):
    api, pairs = with_a_contrary_model(zoo)
    api.post("models/refer/", ids=pairs)
    remove_reference(reference=zoo.project.references.get(), actor=COMMAND_LINE)
    press(client, f"/projects/zoo/adjudication/pairs/{pairs[0]}/", "Take back")
    assert {*queue_of(zoo.project).values_list("pair", flat=True)} & {*pairs} == {*pairs[1:]}


def test_slow_refresh_does_not_undo_a_newer_referral(zoo):
    _, pairs = with_a_contrary_model(zoo)
    outdate(zoo.project)
    with meanwhile(Labels, lambda: refer(project=zoo.project, pair_ids=pairs, actor=COMMAND_LINE)):
        refresh(zoo.project)
    assert queue_of(zoo.project).filter(pair__in=pairs).count() == 3


def test_pair_of_another_project_or_without_votes_is_not_sent(zoo, campaign):
    other = campaign(slug="other", claims=100)
    load_into(other, votes=VOTES)
    refresh(other.project)
    ids = [other.pair("s1", "c1").pk, zoo.pair("s1", "c1").pk]
    assert Api.of(zoo.admin).post("models/refer/", ids=ids) == {"pairs": 0}


def test_page_takes_as_many_queries_for_many_differences_as_for_few(zoo, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            return len(client.get(PAGE).context["differences"]), len(captured)

    with_a_contrary_model(zoo)
    few = queries()
    compared(zoo, votes=None, models=MODELS[MODELS["model"] == "dull"])
    many = queries()
    assert many[0] > 5 * few[0]
    assert many[1] == few[1]
