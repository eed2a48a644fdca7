import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from labeljury.refresh.running import refresh
from quality.channel.membership import promote
from tests.support.api import Api
from tests.support.campaign import rightly
from tests.support.routes import all_routes

LISTS = [
    reverse(route.name, args=["zoo"]).removeprefix("/api/v1")
    for route in all_routes()
    if route.name.startswith("api-") and route.name.endswith("-list")
    if route.arguments == ("slug",)
]


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=3, claims=4, tests=1, min_units=1, min_seconds=60)
    zoo.open()
    zoo.judge("anabel", rightly)
    refresh(zoo.project)
    return zoo


@pytest.fixture
def admin(zoo):
    return Api.of(zoo.member("boss", "admin"))


def test_lists_are_paged_and_take_only_their_own_filters(admin):
    page = admin.get("pairs/", page_size=5, page=3)
    assert (page["count"], len(page["results"]), page["next"]) == (12, 2, None)
    assert len(admin.rows("pairs/", speech_id="s1")) == 4
    error = admin.get("pairs/", speech__project__slug="other", status=400)
    assert "not a filter here. Use complete, label" in error["detail"]


def test_unknown_field_is_refused_rather_than_ignored(admin):
    error = admin.post("batches/", name="second", judgements=3, status=400)
    assert (error["code"], list(error["fields"])) == ("invalid", ["judgements"])


def test_fault_inside_a_list_is_put_in_words(admin):
    error = admin.post("batches/", name="second", topics=["Zoos", ""], status=400)
    assert error["detail"] == "topics: 1: This field may not be blank."


def test_lists_take_the_same_queries_at_two_sizes(zoo, admin):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            return len(admin.rows(path)) > 0, len(captured)

    promote(project=zoo.project, members=[zoo.member("anabel")])
    small = {path: queries(path) for path in LISTS}
    zoo.open("second", audience="experts")
    for name in ("ben", "cat", "dan"):
        zoo.judge(name, rightly)
        promote(project=zoo.project, members=[zoo.member(name)])
    refresh(zoo.project)
    filled = [path for path, (has_rows, _) in small.items() if has_rows]
    assert len(filled) >= 10
    assert {path: queries(path) for path in filled} == {path: small[path] for path in filled}


def test_researcher_learns_no_name_and_no_pay(zoo, admin):
    researcher, pseudonym = Api.of(zoo.member("ria", "researcher")), zoo.member("anabel").pseudonym
    paths = ["annotators/", f"annotators/{pseudonym}/crowd/", "pairs/", "overview/"]
    for_admin, for_researcher = (
        json.dumps([api.get(path) for path in paths]) for api in (admin, researcher)
    )
    assert all(secret in for_admin for secret in ("anabel", "spent"))
    assert not any(secret in for_researcher for secret in ("anabel", "spent"))
    assert pseudonym in for_researcher


def test_plan_shows_the_cost_and_opens_nothing(zoo, admin):
    plan = admin.post("batches/plan/", name="x", audience="experts", pay="0.30", sample=2)
    assert (plan["units"], plan["least_cost"], plan["greatest_cost"]) == (2, "3.00", "3.00")
    assert zoo.project.batches.count() == 1


def test_batch_is_paused_and_its_budget_set_and_lifted(zoo, admin):
    path = f"batches/{admin.rows('batches/')[0]['id']}/"
    assert admin.patch(path, state="paused", budget="9")["budget"] == "9.00"
    assert zoo.ask("ben").state == "wait"
    assert "already earned" in admin.patch(path, budget="0.10", status=400)["detail"]
    assert admin.patch(path, state="open", budget=None)["budget"] is None


def test_level_is_overruled_and_every_change_is_logged(zoo, admin):
    path = f"annotators/{zoo.member('anabel').pseudonym}/crowd/"
    assert admin.get(path)["set_aside"] == "unreliable"
    assert admin.post(f"{path}level/", level="reliable", note="Reads fast.")["set_aside"] == ""
    assert admin.patch("settings/", min_seconds=1)["min_seconds"] == 1
    assert "Choose one of" in admin.patch("settings/", policy="harsh", status=400)["detail"]
    assert [(row["by"], row["action"], row["member"]) for row in admin.rows("log/")[:2]] == [
        ("boss", "Changed settings", None),
        ("boss", "Set a level", "anabel"),
    ]


def test_revoked_token_stops_working(admin):
    made = admin.post("/tokens/", name="script")
    script = Api(made["token"])
    assert made["token"] not in json.dumps(script.rows("/tokens/"))
    admin.send("delete", f"/tokens/{made['id']}/")
    assert script.get("/tokens/", status=401)["code"] == "authentication_failed"


def test_schema_is_valid_and_served(client, db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")

    paths = client.get("/api/v1/schema/?format=json").json()["paths"]

    assert "/api/v1/projects/{slug}/next/" in paths
    assert "/api/v1/assignments/{id}/submit/" in paths
    assert "/api/v1/projects/{slug}/channel/" in paths
