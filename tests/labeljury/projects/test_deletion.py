import logging
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from io import StringIO
from threading import Barrier

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import jobs
from annotation.corrections.texts import correct_text
from annotation.db.staging import PendingRows
from annotation.errors import ConflictError, InputError
from annotation.loading import playback
from annotation.log import COMMAND_LINE
from annotation.models import Account, Audio, Leftover, Member, Project
from annotation.people.members import add_members
from annotation.planning.batches import change_batch
from annotation.serving import feedback, judging, leasing
from annotation.serving.served_unit import served_unit_of
from labeljury.projects import deletion
from labeljury.projects.deletion import DebtError, delete_project, plan_deletion
from labeljury.projects.erasure import erase_member
from labeljury.refresh.running import refresh
from labeljury.runtime.background import run_job, sweep
from quality.pay import ledger, unit_pay
from tests.access.specimens import TONE, specimens
from tests.support.api import Api
from tests.support.busy_project import busy_project
from tests.support.pages import heading, press, words
from tests.support.visitors import command

# A table that no relation leads from to a project must be named here, or it would outlive it.
OF_THE_SERVER = {"Attempt", "LastSweep", "Receipt", "Session", "ContentType", "Permission"}


def delete(project):
    delete_project(project=project, confirmation=project.slug)


def rows():
    return {
        model.__name__: list(model.objects.order_by("pk").values())
        for model in apps.get_models()
        if model.__name__ not in OF_THE_SERVER
    }


def files_in(settings):
    stores = (settings.AUDIO_DIR, settings.UPLOAD_DIR, settings.RELEASE_DIR)
    return {path for store in stores for path in store.rglob("*") if path.is_file()}


def add_audio(zoo, **formats):
    """Speech id -> the format of its recording. Those that need a copy for browsers get it."""
    folder = zoo.folder / f"audio-of-{zoo.project}"
    folder.mkdir()
    for speech, suffix in formats.items():
        (folder / f"{speech}.{suffix}").write_bytes(TONE.with_suffix(f".{suffix}").read_bytes())
    zoo.load(audio=folder)


def convert_audio():
    while waiting := sweep():
        for job in waiting:
            run_job(job)


def debts(zoo):
    return " ".join(plan_deletion(zoo.project).debts)


def without_debts(project):
    project.members.update(origin=Member.Origin.SIMULATED)
    project.payouts.update(awaits_download=False)
    return project


def test_no_row_or_file_is_left_and_another_project_stays_whole(campaign, settings):
    zoo = campaign(speeches=5, claims=2, tests=1)
    zoo.member("admin", "admin")
    specimens(zoo)
    before, files = rows(), files_in(settings)
    assert {path.suffix for path in files} == {".mp3", ".csv", ".zip"}

    busy = busy_project("busy")
    correct_text(target=busy.speeches.earliest("pk"), text="Another text.", answers_stand=False)
    delete(without_debts(busy))
    assert [table for table, left in rows().items() if left != before[table]] == []
    assert files_in(settings) == files

    delete(without_debts(zoo.project))
    assert [table for table, left in rows().items() if left] == []
    assert files_in(settings) == set()


def test_statements_do_not_grow_with_the_project(campaign):
    counts = []
    for size in (1, 30):
        zoo = campaign(speeches=size, claims=size)
        zoo.open()
        zoo.load(votes=[(f"s{n + 1}", "c1", f"voter{n}", "explicit") for n in range(size)])
        with CaptureQueriesContext(connection) as queries:
            delete(zoo.project)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_command_asks_for_the_slug_and_writes_to_the_servers_log(zoo, monkeypatch, caplog):
    assert "3 speeches, 6 pairs" in command("project delete zoo --dry-run")
    for typed, refusal in [("", "add --yes"), ("yes\n", "To confirm, type zoo")]:
        monkeypatch.setattr("sys.stdin", StringIO(typed))
        with pytest.raises(InputError, match=refusal):
            command("project delete zoo")
    assert Project.objects.exists()

    monkeypatch.setattr("sys.stdin", StringIO("zoo\n"))
    assert "Deleted project zoo." in command("project delete zoo")
    assert not Project.objects.exists()
    assert "The project zoo was deleted by the command line, with 3 speeches" in caplog.text


def test_console_shows_the_debt_and_deletes_once_it_is_paid(zoo, client, caplog):
    path = "/projects/zoo/settings/delete/"
    earlier = client.get(path)
    zoo.judge("ana")
    refused = press(client, earlier, "Delete the project", confirmation="zoo")
    assert heading(refused) == "This project cannot be deleted while money is owed"
    assert "Members are owed 0.50 USD" in words(refused)

    payout = zoo.api.post("payouts/", format="csv")["id"]
    assert (
        "Nobody has downloaded" in zoo.api.post("delete/", confirmation="zoo", status=409)["detail"]
    )
    zoo.api.get(f"payouts/{payout}/file/")
    assert "To confirm" in words(press(client, path, "Delete the project", confirmation="Zoo"))
    assert "is deleted" in words(press(client, path, "Delete the project", confirmation="zoo"))
    assert "deleted by boss" in caplog.text
    assert [account.username for account in Account.objects.all()] == ["boss"]


def test_api_needs_the_slug_but_not_for_a_dry_run(zoo):
    foreseen = zoo.api.post("delete/", dry_run=True)
    zoo.api.post("delete/", status=400)
    assert zoo.api.post("delete/", confirmation="zoo") == foreseen
    zoo.api.get("", status=404)


def test_unit_in_hand_is_a_debt_until_its_lease_runs_out(zoo, clock):
    zoo.take("ana")
    with pytest.raises(DebtError, match="1 unit is in annotators' hands"):
        command("project delete zoo --yes")
    clock(minutes=61)
    command("project delete zoo --yes")
    assert not Project.objects.exists()


def test_unit_that_was_withdrawn_in_someones_hands_is_a_debt(zoo, clock):
    command(f"withdraw zoo --speech {zoo.take('ana').unit.speech}")
    clock(days=1)
    assert "owed 0.50 USD" in debts(zoo)


def test_late_work_beyond_the_budget_is_a_debt_until_it_is_decided(zoo, clock):
    late = zoo.take("ana")
    clock(minutes=61)
    leasing.expire_leases()
    change_batch(batch=zoo.batch, budget=Decimal(0))
    late.refresh_from_db()
    zoo.submit(late)
    assert "1 unit came late" in debts(zoo)
    unit_pay.withhold(member=late.member, units=[late.public_id], reason="No.", actor=zoo.boss)
    assert not debts(zoo)


def test_withheld_pay_is_mentioned_and_is_a_debt_while_its_annotator_awaits_a_reply(zoo):
    unit = zoo.judge("ana").assignment
    unit_pay.withhold(member=unit.member, units=[unit.public_id], reason="No.", actor=zoo.boss)
    message = feedback.comment(member=unit.member, text="Why?")
    assert "1 member whose pay is withheld wrote to you" in debts(zoo)
    feedback.resolve(feedback=message, reply="Because.", actor=zoo.boss)
    assert not debts(zoo)
    assert "Pay of 0.50 USD is withheld" in command("project delete zoo --dry-run")


def test_one_members_overpayment_settles_no_debt_to_another_even_if_erased(zoo):
    ledger.correct(member=zoo.member("ben"), amount=Decimal(-5), reason="Twice.", actor=zoo.boss)
    erase_member(member=zoo.judge("ana").member)
    assert "owed 0.50 USD" in debts(zoo)


def test_simulated_pay_is_no_debt(zoo):
    zoo.judge("ana")
    zoo.take("ana")
    zoo.project.members.filter(name="ana").update(origin=Member.Origin.SIMULATED)
    delete(zoo.project)
    assert not Project.objects.exists()


def test_prolific_participants_are_owed_their_code_a_review_and_their_bonus(zoo, clock):
    study = zoo.project.studies.create(name="pilot", units=1, reward=1, completed_code="DONE")
    member = zoo.project.members.create(name="prolific-1", origin=Member.Origin.PROLIFIC)
    study.sessions.create(member=member, is_verified=True, units=1, status="active")
    assert "1 participant from Prolific may still be at work" in debts(zoo)
    study.sessions.update(outcome="completed", status="awaiting_review")
    assert "1 submission awaits your review" in debts(zoo)
    clock(days=31)
    assert not debts(zoo)
    ledger.correct(member=member, amount=Decimal(2), reason="Bonus.", actor=COMMAND_LINE)
    assert "owed 2.00 USD" in debts(zoo)


def test_only_accounts_of_no_other_project_go_and_a_cited_one_is_emptied(zoo, campaign):
    other = campaign(slug="other")
    for name in ("alone", "both", "root", "author"):
        zoo.member(name)
    other.member("both")
    Account.objects.filter(username="root").update(is_site_admin=True)
    author = other.member("author", "admin")
    add_members(project=other.project, names=["new"], actor=author.account)
    erase_member(member=author)
    assert "sign in: boss, alone, author." in command("project delete zoo --yes")

    active = Account.objects.filter(is_active=True).values_list("username", flat=True)
    assert sorted(active) == ["both", "new", "root"]
    assert other.project.log.get(member__name="new").actor.username.startswith("erased-")


def test_recordings_and_their_copies_go_unless_another_project_uses_them(zoo, campaign, settings):
    other = campaign(slug="other")
    add_audio(other, s1="ogg")
    convert_audio()
    theirs = files_in(settings)
    add_audio(zoo, s1="ogg", s2="opus")
    convert_audio()
    assert (len(theirs), len(files_in(settings))) == (2, 4)

    assert "Another project uses 1 recording" in command("project delete zoo --yes")
    assert files_in(settings) == theirs
    assert Audio.objects.get() == other.project.speeches.get().audio


def killed(*arguments):
    raise KeyboardInterrupt


def test_crash_before_the_commit_leaves_everything(zoo, settings, monkeypatch):
    add_audio(zoo, s1="mp3")
    plan_deletion(zoo.project)
    before = rows(), files_in(settings)
    monkeypatch.setattr(deletion, "_remove_accounts", killed)
    with pytest.raises(KeyboardInterrupt):
        delete(zoo.project)
    assert (rows(), files_in(settings)) == before


def test_sweep_removes_the_files_after_a_crash_except_those_loaded_again(
    zoo, campaign, settings, monkeypatch
):
    add_audio(zoo, s1="mp3", s2="wav")
    monkeypatch.setattr(deletion, "clear_leftovers", killed)
    with pytest.raises(KeyboardInterrupt):
        delete(zoo.project)
    assert len(files_in(settings)) == 2
    add_audio(campaign(slug="other"), s1="mp3")

    sweep()

    assert files_in(settings) == {Audio.objects.get().path}
    assert not Leftover.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_load_keeps_a_recording_that_went_with_another_project_meanwhile(
    zoo, campaign, monkeypatch
):
    add_audio(zoo, s1="mp3")
    other, staged = campaign(slug="other"), PendingRows.staged

    def after_the_deletion(pending):
        monkeypatch.setattr(PendingRows, "staged", staged)
        delete(zoo.project)
        return staged(pending)

    monkeypatch.setattr(PendingRows, "staged", after_the_deletion)
    add_audio(other, s1="mp3")
    assert other.project.speeches.get().audio.path.read_bytes() == TONE.read_bytes()


def test_job_whose_project_is_deleted_under_it_ends_quietly_and_leaves_nothing(zoo, caplog):
    job = jobs.enqueue(project=zoo.project, kind="refresh")

    def overtaken(job, report):
        refresh(job.project, lambda stage: delete(zoo.project))

    assert jobs.run(job=job, handler=overtaken)
    assert not any(rows().values())
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_copy_that_was_being_made_of_a_deleted_recording_is_not_kept(zoo, settings, monkeypatch):
    add_audio(zoo, s1="ogg")
    monkeypatch.setattr(playback, "sync_file", lambda path: delete(zoo.project))
    convert_audio()
    assert not Project.objects.exists()
    assert files_in(settings) == set()


def late_submission(zoo, clock):
    late = zoo.take("ana")
    clock(minutes=61)
    leasing.expire_leases()
    answers = {line.key: "explicit" for line in served_unit_of(late).lines}
    api = Api.of(late.member)
    return lambda: api.client.post(f"/api/v1/assignments/{late}/submit/", {"answers": answers})


@pytest.mark.django_db(transaction=True)
def test_submission_that_the_deletion_overtakes_is_not_found(zoo, clock, monkeypatch):
    send, submit = late_submission(zoo, clock), judging.submit

    def overtaken(**arguments):
        delete(zoo.project)
        return submit(**arguments)

    monkeypatch.setattr(judging, "submit", overtaken)
    assert send().status_code == 404


@pytest.mark.django_db(transaction=True)
def test_of_a_submission_and_a_deletion_at_once_only_one_succeeds(zoo, clock, monkeypatch):
    send, start = late_submission(zoo, clock), Barrier(2)
    attempt = deletion._delete_despite_races

    def at_the_same_moment(*arguments):
        start.wait(timeout=30)
        return attempt(*arguments)

    def submit():
        start.wait(timeout=30)
        try:
            return send().status_code
        finally:
            connection.close()

    monkeypatch.setattr(deletion, "_delete_despite_races", at_the_same_moment)
    with ThreadPoolExecutor() as pool:
        status = pool.submit(submit)
        try:
            delete(zoo.project)
        except ConflictError:
            assert (status.result(), zoo.project.judgments.count()) == (200, 1)
        else:
            # Her account went too, perhaps before her token was read.
            assert status.result() in (401, 404)
            assert not any(rows().values())


def test_submission_just_before_the_locks_stops_the_deletion(zoo, clock, monkeypatch):
    send, attempt = late_submission(zoo, clock), deletion._delete_despite_races
    monkeypatch.setattr(deletion, "_delete_despite_races", lambda *given: (send(), attempt(*given)))
    with pytest.raises(DebtError, match=r"owed 0\.50 USD"):
        delete(zoo.project)
