from decimal import Decimal

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from aggregation.adjudication.rulings import rule
from aggregation.adjudication.spot_checks import draw_spot_check
from annotation.corrections.texts import correct_text
from annotation.db.transactions import ArchivedError
from annotation.models import Account, Pair
from annotation.people import invitations
from annotation.people.members import add_members
from annotation.planning.batches import change_batch
from annotation.task.translating import shipped_in
from annotation.texts import GUIDELINES
from labeljury.exports import ExportRequest
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.projects.task_changes import change_task
from labeljury.refresh.freshness import is_stale
from labeljury.runtime.background import run_job, sweep
from labeljury.runtime.waiting import freeze_now, refresh_now
from quality.channel import membership
from quality.pay.payees import set_paypal
from tests.support.pages import press, words
from tests.support.visitors import command

CHANGES = {
    "load": lambda zoo: zoo.load(claims=[("s1", "c9", "New.")]),
    "open a batch": lambda zoo: zoo.open("second", all_pairs=True),
    "change a batch": lambda zoo: change_batch(batch=zoo.batch, quota=3),
    "settings": lambda zoo: change_settings(project=zoo.project, settings={"method": "auto"}),
    "task": lambda zoo: change_task(project=zoo.project, task=shipped_in("claims", "de")),
    "guidelines": lambda zoo: GUIDELINES.publish(project=zoo.project, markdown="New."),
    "add a member": lambda zoo: add_members(project=zoo.project, names=["zed"]),
    "invite": lambda zoo: invitations.invite(project=zoo.project, actor=zoo.boss),
    "promote": lambda zoo: membership.promote(project=zoo.project, members=[zoo.member("ana")]),
    "rule": lambda zoo: rule(pair=Pair.objects.earliest("pk"), label="implicit", author=zoo.boss),
    "correct": lambda zoo: correct_text(target=Pair.objects.last(), text="X.", answers_stand=True),
    "withdraw": lambda zoo: command("withdraw zoo --speech s3"),
    "spot check": lambda zoo: draw_spot_check(project=zoo.project, size=1, actor=zoo.boss),
}


def test_archived_project_refuses_changes_until_it_is_restored(zoo):
    zoo.judge("ana")
    refresh_now(zoo.project)
    assert "Work stops in its open batches: first." in command("project archive zoo")
    logged = zoo.project.log.count()
    for change in CHANGES.values():
        with pytest.raises(ArchivedError, match="zoo is archived"):
            change(zoo)
    assert zoo.api.patch("settings/", max_claims=5, status=409)["code"] == "conflict"
    assert zoo.project.log.count() == logged

    assert "Restored project zoo." in command("project archive zoo --undo")
    for change in CHANGES.values():
        change(zoo)


def test_archived_project_hands_out_no_work(zoo):
    zoo.member("ana")
    command("project archive zoo")
    assert zoo.ask("ana").assignment is None
    command("project archive zoo --undo")
    assert zoo.ask("ana").assignment


def test_dry_run_and_repeat_change_nothing(zoo):
    command("project archive zoo --dry-run")
    zoo.api.post("archive/", dry_run=True)
    assert zoo.api.get("")["archived_at"] is None

    zoo.api.post("archive/")
    assert command("project archive zoo") == "zoo is archived already.\n"
    assert zoo.api.get("")["archived_at"]
    assert zoo.project.log.get(action="Archived the project").actor == zoo.boss

    zoo.api.post("archive/", undo=True)
    assert zoo.api.rows("/projects/")[0]["archived_at"] is None


def test_unit_in_hand_is_submitted_paid_out_and_exported_and_its_annotator_erased(zoo):
    held = zoo.take("ana")
    assert "1 unit in annotators' hands" in command("project archive zoo")

    zoo.submit(held)
    set_paypal(member=zoo.member("ana"), address="ana@example.org")
    refresh_now(zoo.project)

    assert Decimal(zoo.api.post("payouts/", format="paypal")["total"]) == Decimal("0.50")
    assert zoo.project.pair_labels.count() == 2
    assert freeze_now(zoo.project, name="v1", request=ExportRequest()).state == "ready"
    assert "Erased." in command("member erase zoo ana")


def test_nobody_joins_by_an_invitation_or_sign_up_from_before(zoo):
    change_settings(project=zoo.project, settings={"open_sign_up": True})
    _, link = invitations.invite(project=zoo.project, actor=zoo.boss)
    visitor, typed = Client(), {"password1": "long enough 7", "password2": "long enough 7"}
    pages = [visitor.get(path) for path in (link, "/projects/zoo/join/")]
    command("project archive zoo")

    for page in pages:
        refusal = press(visitor, page, "Join the project", username="zed", **typed)
        assert "archived, so nobody can join" in words(refusal)
    assert not Account.objects.filter(username="zed").exists()

    command("project archive zoo --undo")
    assert "You are a member" in words(
        press(visitor, link, "Join the project", username="zed", **typed)
    )


def test_console_archives_shows_a_banner_lists_it_apart_and_restores(zoo, client):
    create_project(slug="zzz", actor=zoo.boss)
    press(client, "/projects/zoo/settings/archive/", "Archive the project")

    assert "This project was archived on" in words(client.get("/projects/zoo/speeches/"))
    assert "Archived zoo zoo · archived on" in words(client.get("/projects/"))
    assert command("project list") == "zzz\nzoo\n"
    refusal = press(client, "/projects/zoo/settings/", "Save the settings", max_claims=5)
    assert "zoo is archived" in words(refusal)

    press(client, "/projects/zoo/settings/archive/", "Restore the project")
    assert "archived on" not in words(client.get("/projects/zoo/speeches/"))


def test_sweep_spends_nothing_on_an_archived_project_but_one_look_a_minute(zoo, clock):
    held = zoo.take("ana")
    refresh_now(zoo.project)
    command("project archive zoo")
    clock(minutes=1)
    sweep()
    zoo.submit(held)

    with CaptureQueriesContext(connection) as queries:
        assert sweep() == []
    assert not [query for query in queries if "labeljury_stagerun" in query["sql"]]

    clock(minutes=1)
    [job] = sweep()
    run_job(job)
    zoo.project.refresh_from_db()
    assert not is_stale(zoo.project)
