"""The console's forms and buttons for the project, its files, batches and tests."""

import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Account, KnownAnswer, Project
from annotation.texts import guidelines_of
from labeljury.refresh.running import refresh
from labeljury.runtime.background import run_job, sweep
from tests.support.campaign import TOPIC
from tests.support.pages import form_values, heading, press, words

HOME = "/projects/zoo/"


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=3, tests=1, min_units=1, min_seconds=60)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


def test_new_project_starts_with_consent_and_says_what_to_do_next(db, client):
    client.force_login(Account.objects.create(username="root", is_site_admin=True))
    assert heading(client.get("/", follow=True)) == "No projects yet"
    values = {"title": "<b>Zoo</b>", "slug": "zoo", "labels": "binary"}
    page = client.post("/new-project/", values, follow=True)
    assert heading(page) == "Get this project ready"
    assert "Upload speeches" in words(page)
    assert "<b>Zoo" not in page.text
    project = Project.objects.get()
    assert (project.labels, project.consent_version) == ("binary", 1)
    assert 'already a project "zoo"' in words(client.post("/new-project/", values))


def test_saving_settings_changes_only_what_the_admin_changed(zoo, client):
    shown = form_values(client.get(f"{HOME}settings/"), "Save the settings")
    Project.objects.update(min_seconds=5)
    client.post(f"{HOME}settings/", {**shown, "min_units": "9", "auto_promote": "on"})
    saved = Project.objects.get()
    assert (saved.min_units, saved.min_seconds, saved.auto_promote) == (9, 5, True)
    log = words(client.get(f"{HOME}log/", {"q": "min_units"}))
    assert "boss Changed settings min_units: 1 to 9; auto_promote: false to true" in log
    assert "Created the project" not in log


@pytest.mark.parametrize(
    ("change", "error"),
    [({"max_claims": "2"}, "must be above hidden_tests"), ({"min_kappa": "x"}, "Enter a number")],
)
def test_bad_setting_is_named_and_nothing_is_saved(zoo, client, change, error):
    page = press(client, f"{HOME}settings/", "Save the settings", title="Other", **change)
    assert error in words(page)
    assert Project.objects.get().title == "zoo"


def test_guidelines_are_previewed_saved_and_brought_back(zoo, client):
    url = f"{HOME}guidelines/"
    assert "<em>New</em>" in press(client, url, "Preview", markdown="*New*").text
    assert zoo.project.guidelines.count() == 1
    press(client, url, "Save as a new version", markdown="*New*")
    assert guidelines_of(zoo.project, 2).author.username == "boss"
    page = press(client, f"{url}?version=1", "Save as a new version")
    assert heading(page) == "Version 3 is in force"
    assert guidelines_of(zoo.project, 3).markdown == guidelines_of(zoo.project, 1).markdown


def upload(client, kind, content, name="mine.csv"):
    file = SimpleUploadedFile(name, content)
    return client.post(f"{HOME}uploads/", {"kind": kind, "file": file}, follow=True)


def run_jobs():
    for job in sweep():
        run_job(job)


def test_upload_is_previewed_mapped_and_loaded(zoo, client):
    page = upload(client, "speeches", b"Key,topic,Words\ns9,Cats,<i>Purr</i>\n")
    url = page.request["PATH_INFO"]
    assert "s9 Cats <i>Purr</i>" in words(page)
    assert "Choose the file's column for text." in words(press(client, url, "Load"))
    assert heading(press(client, url, "Load", speech_id="Key", text="Words")) == "Loading mine.csv"
    run_jobs()
    assert heading(client.get(url)) == "Loaded mine.csv"
    assert zoo.project.speeches.get(key="s9").text == "<i>Purr</i>"


def test_refused_upload_lists_its_faults(zoo, client):
    url = upload(client, "claims", b"speech_id,claim\ns1,Fine.\ns77,Lost.\n").request["PATH_INFO"]
    press(client, url, "Load")
    run_jobs()
    page = client.get(url)
    assert heading(page) == "Could not load mine.csv"
    assert re.search('mine.csv, row 3: .*"s77"', words(page))


def test_file_that_is_no_table_is_refused_on_the_form(zoo, client):
    page = upload(client, "speeches", b"{oops", "mine.json")
    assert heading(page) == "Upload a file"
    assert 'role="alert" tabindex="-1" autofocus>mine.json' in page.text
    assert not zoo.project.uploads.exists()


def test_batch_opens_only_at_the_cost_that_was_shown(zoo, client):
    url = f"{HOME}batches/new/"
    page = press(client, url, "Show the cost", name="one", quota="2", sample="2", topics=TOPIC)
    assert heading(page) == "This batch will cost 2.00 USD"
    page = press(client, page, "Open the batch", quota="3")
    assert heading(page) == "This batch will cost 3.00 USD"
    assert not zoo.project.batches.exists()
    page = press(client, page, "Open the batch")
    assert "Judgments 0 of 6" in words(page)
    assert "already has a batch" in words(press(client, url, "Show the cost", name="one"))


def test_batch_is_paused_reopened_changed_and_closed(zoo, client):
    url = f"{HOME}batches/{zoo.open(quota=1).pk}/"
    press(client, url, "Pause")
    assert zoo.ask("ana").state == "wait"
    press(client, url, "Reopen")
    assert zoo.ask("ana").state == "work"
    assert "0.50 of 4.00 committed" in words(press(client, url, "Save", quota="2", budget="4"))
    assert "Judgments 0 of 6" in words(client.get(url))
    assert "with no budget" in words(press(client, url, "Save", budget=""))
    assert (
        heading(press(client, press(client, url, "Close"), "Close the batch"))
        == "first Closed unfinished"
    )


def test_unit_preview_shows_the_desk_and_takes_no_slot(zoo, client):
    batch = zoo.open(quota=1)
    link = re.search(r'href="([^"]+)">Preview', client.get(f"{HOME}batches/{batch.pk}/").text)[1]
    page = words(client.get(html.unescape(link)))
    assert all(text in page for text in ("Text of s1.", "Claim 3.", "Unsaid 1."))
    assert not batch.units.filter(held__gt=0).exists()


def test_experts_unanimous_pairs_become_tests_with_one_button(zoo, client):
    batch = zoo.open(audience="experts", quota=2, sample=1)
    for name, doubted in (("eve", ""), ("ian", "Claim 1.")):
        zoo.member(name, "expert")
        zoo.judge(name, lambda text, no=doubted: "no_mention" if text == no else "explicit")
    assert "Made 2 tests" in words(press(client, f"{HOME}batches/{batch.pk}/", "Make tests"))
    assert heading(client.get(f"{HOME}tests/", {"q": "claim"})) == "2 tests found"


def test_test_is_retired_then_corrected_back_into_force(zoo, client):
    test = KnownAnswer.objects.get(speech__key="s1", claim="Said 1.")
    url = f"{HOME}tests/{test.pk}/"
    press(client, url, "Retire this test")
    assert heading(client.get(f"{HOME}tests/", {"show": "retired"})) == "1 retired test"
    press(client, url, "Save and rescore", answer="no_mention", reason="It is denied.")
    test.refresh_from_db()
    assert (test.answer, test.reason, test.retired_at) == ("no_mention", "It is denied.", None)


def test_results_show_progress_money_votes_and_hard_cases(zoo, client):
    Project.objects.update(policy="off")
    zoo.open(quota=2, sample=1)
    speech = zoo.judge("ana").unit.speech
    zoo.judge("ben", lambda text: "no_mention" if text in ("Claim 2.", "Unsaid 1.") else "explicit")
    refresh(zoo.project)
    overview = client.get(HOME)
    assert heading(overview) == "All 2 judgments are in"
    assert "Money spent 1.00" in words(overview)
    assert "Agreement 83%" in words(overview)
    hard = words(client.get(f"{HOME}hard-cases/"))
    assert "Claim 2. 1 of 1 50%" in hard
    assert f"Unsaid 1. {speech} No mention" in hard
    votes = words(client.get(f"{HOME}speeches/{speech.pk}/", {"sort": "agreement"}))
    assert (
        "Claim 2. Explicit 2 votes · 50% agree on mentioned or not "
        "( Explicit \N{MULTIPLICATION SIGN} 1, No mention \N{MULTIPLICATION SIGN} 1) "
        "· a tie ana crowd Explicit ben crowd No"
    ) in votes
    assert votes.index("Claim 2.") < votes.index("Claim 1.")
    assert f"{speech} {TOPIC} Pro No 3 3 3" in words(client.get(f"{HOME}speeches/"))


def test_long_list_keeps_its_search_from_page_to_page(campaign, client):
    client.force_login(campaign(speeches=30, claims=1).member("boss", "admin").account)
    page = client.get(f"{HOME}speeches/", {"q": "zoos"})
    assert 'href="?q=zoos&amp;page=2"' in page.text
    assert "26 to 30 of 30" in words(client.get(f"{HOME}speeches/", {"page": "999"}))


def test_api_reference_lists_fields_and_names_no_outside_host(db, client):
    page = client.get("/api/v1/docs/")
    assert "POST /api/v1/projects/{slug}/next/" in words(page)
    assert "assignment.claims[].key" in words(page)
    assert not re.search(r'(src|href)="(https?:)?//', page.text)


def test_health_needs_no_sign_in(db, client):
    assert client.get("/healthz").json() == {"status": "ok"}
