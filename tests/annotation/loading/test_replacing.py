"""A file corrects texts that annotators have seen, by the command, the console and the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.corrections.texts import correct_text
from annotation.db.revisions import revisions_of
from annotation.errors import FileError, InputError
from annotation.loading.replacing import Replacing
from annotation.models import KnownAnswer, Pair, TextCorrection
from labeljury.runtime.background import run_job, sweep
from labeljury.runtime.waiting import refresh_now
from tests.support.api import Api
from tests.support.campaign import TOPIC
from tests.support.pages import heading, press, words
from tests.support.visitors import command

CLAIMS = b"speech_id,claim_id,claim\ns1,c1,Claim one.\ns1,c2,Claim 2.\ns1,c3,Claim 3.\n"


@pytest.fixture
def zoo(campaign):
    """Its one unit is complete."""
    zoo = campaign(claims=2)
    zoo.open(quota=1)
    zoo.judge("ana")
    return zoo


@pytest.fixture
def load(zoo):
    (zoo.folder / "new.csv").write_bytes(CLAIMS)
    return f"load zoo --claims {zoo.folder / 'new.csv'}"


def labelled(zoo):
    refresh_now(zoo.project)
    return sorted(zoo.project.pair_labels.values_list("pair__claim", flat=True))


def texts():
    return list(Pair.objects.order_by("pk").values_list("claim", flat=True))


def test_refusal_tells_of_replace_and_a_dry_run_shows_the_change(load):
    with pytest.raises(InputError, match=r"(?s)row 2.*--replace.*--answers-stand"):
        command(load)
    with pytest.raises(InputError, match="goes with --replace"):
        command(f"{load} --answers-stand")

    foreseen = command(f"{load} --replace --dry-run")

    assert 'Claim c1 of speech s1: "Claim 1." becomes "Claim one."' in foreseen
    assert "judged again" in foreseen
    assert texts() == ["Claim 1.", "Claim 2."]
    assert not TextCorrection.objects.exists()


def test_replaced_claim_is_judged_again_and_a_second_load_changes_nothing(zoo, load):
    assert "Added 1 pair.\nChanged 1 pair." in command(f"{load} --replace")
    assert labelled(zoo) == ["Claim 2."]
    zoo.judge("ben")
    assert labelled(zoo) == ["Claim 2.", "Claim one."]

    revisions = revisions_of(zoo.project)
    assert command(f"{load} --replace").startswith("Added nothing new.\nzoo now has")
    assert revisions_of(zoo.project) == revisions
    assert TextCorrection.objects.get().former_text == "Claim 1."


def test_answers_stand_after_a_typo(zoo, load):
    command(f"{load} --replace --answers-stand")
    assert labelled(zoo) == ["Claim 2.", "Claim one."]
    assert zoo.ask("ben").assignment is None


def test_replaced_speech_has_all_its_pairs_judged_again(zoo):
    zoo.load(speeches=[("s1", TOPIC, "pro", "Another text.")], replacing=Replacing())
    assert (zoo.project.speeches.get().text, labelled(zoo)) == ("Another text.", [])


def test_text_that_is_only_spaced_otherwise_keeps_its_answers(zoo):
    respaced = [("s1", TOPIC, "pro", "Text\N{NO-BREAK SPACE}of\ns1.")]
    zoo.load(speeches=respaced, claims=[("s1", "c1", "Claim one.")], replacing=Replacing())
    assert (zoo.project.speeches.get().text, labelled(zoo)) == (respaced[0][-1], ["Claim 2."])


def test_another_fault_or_a_new_topic_corrects_nothing(zoo):
    with pytest.raises(FileError, match="no speech has the id"):
        zoo.load(claims=[("s1", "c1", "New."), ("s9", "c1", "New.")], replacing=Replacing())
    with pytest.raises(FileError, match="Only its text can be corrected"):
        zoo.load(speeches=[("s1", "Parks", "pro", "New.")], replacing=Replacing())
    assert not TextCorrection.objects.exists()


def test_tests_and_votes_of_the_same_load_are_about_the_new_texts(campaign):
    zoo = campaign(claims=2)
    zoo.load(tests=[("s1", "Claim 2.", "mentioned", "Text of")])
    zoo.open(quota=1)
    zoo.judge("ana")
    zoo.load(
        speeches=[("s1", TOPIC, "pro", "Hello. Text of s1.")],
        claims=[("s1", "c2", "Claim two.")],
        tests=[("s1", "Claim two.", "explicit"), ("s1", "Greets.", "explicit", "Hello")],
        votes=[("s1", "c1", "ben", "implicit")],
        replacing=Replacing(),
    )
    tests = {test.claim: test.sentence for test in KnownAnswer.objects.all()}
    assert tests == {"Claim two.": (7, 18), "Greets.": (0, 6)}
    refresh_now(zoo.project)
    assert zoo.project.pair_labels.get(pair__claim_key="c1").label == "implicit"


@pytest.fixture
def by_topic(campaign):
    zoo = campaign(speeches=2, claims=0)
    zoo.claims = [(TOPIC, "pro", "t1", "Cages are smal."), (TOPIC, "pro", "t2", "Zoos cost.")]
    zoo.load(topic_claims=zoo.claims)
    return zoo


def test_topic_claim_is_corrected_in_every_speech_and_for_later_ones(by_topic):
    zoo, speech = by_topic, lambda key: [(key, TOPIC, "pro", "Text.")]
    zoo.open()
    zoo.judge("ana")
    zoo.load(speeches=speech("s3"))
    zoo.load(topic_claims=[(TOPIC, "pro", "t1", "Cages are small.")], replacing=Replacing(True))
    zoo.load(speeches=speech("s4"))
    corrected = Pair.objects.filter(claim_key="t1").values_list("claim", flat=True)
    assert list(corrected) == ["Cages are small."] * 4


def test_what_was_withdrawn_or_deleted_stays_so(by_topic):
    zoo = by_topic
    command("withdraw zoo --speech s1")
    command("withdraw zoo --speech s2 --claim t1")
    Pair.objects.get(speech__key="s2", claim_key="t2").delete()

    speeches = [(key, TOPIC, "pro", f"New text of {key}.") for key in ("s1", "s2")]
    report = zoo.load(speeches=speeches, topic_claims=zoo.claims)

    assert [warning.partition(".")[0] for warning in report.warnings] == [
        "1 speech stays withdrawn (s1)",
        "1 pair stays withdrawn (t1 of s2)",
        "1 pair stays deleted (t2 of s2)",
    ]
    assert not Pair.objects.in_use().exists()
    zoo.load(claims=[("s2", "t2", "Zoos cost.")])
    assert Pair.objects.in_use().get().claim == "Zoos cost."


@pytest.mark.parametrize(
    "rows",
    [["Cages are too small."], ["Zoos cost.", "Animals lack room."]],
    ids=["like", "in_place"],
)
def test_corrected_claim_without_an_id_is_reported_with_the_id_that_corrects_it(campaign, rows):
    zoo = campaign(claims=0)
    zoo.load(claims=[("s1", "", "Cages are too smal."), ("s1", "", "Zoos cost.")])
    key = Pair.objects.earliest("pk").claim_key
    assert zoo.load(claims=[("s1", "", "Keepers are kind.")], dry_run=True).warnings == []

    [warning] = zoo.load(claims=[("s1", "", text) for text in rows], dry_run=True).warnings

    assert 'a new claim beside "Cages are too smal."' in warning
    assert f'claim_id "{key}"' in warning
    zoo.load(claims=[("s1", key, rows[-1])])
    assert texts() == [rows[-1], "Zoos cost."]


def work():
    for job in sweep():
        run_job(job)


@pytest.fixture
def upload(zoo, client):
    """The path of an upload that waits for the choice of the admin, who is signed in."""
    client.force_login(zoo.member("boss", "admin").account)
    file = SimpleUploadedFile("new.csv", CLAIMS)
    preview = press(
        client, "/projects/zoo/uploads/", "Upload and preview", kind="claims", file=file
    )
    path = press(client, preview, "Load").wsgi_request.path
    work()
    return path


@pytest.mark.parametrize(
    ("choice", "labels"),
    [("judge again", ["Claim 2."]), ("keep the answers", ["Claim 2.", "Claim one."])],
)
def test_console_shows_the_changes_before_it_stores_any(zoo, client, upload, choice, labels):
    page = client.get(upload)
    assert heading(page) == "new.csv would replace 1 text in use"
    assert "Claim Removed: 1. Added: one." in words(page)
    assert "1 answer" in words(page)
    assert texts() == ["Claim 1.", "Claim 2."]

    press(client, page, f"Replace, and {choice}")
    work()

    assert heading(client.get(upload)) == "Loaded new.csv"
    assert labelled(zoo) == labels


def test_console_asks_again_if_the_file_would_now_change_other_texts(zoo, client, upload):
    page = client.get(upload)
    correct_text(target=Pair.objects.get(claim_key="c2"), text="Mended.", answers_stand=True)
    press(client, page, "Replace, and keep the answers")
    work()
    assert heading(client.get(upload)) == "new.csv would replace 2 texts in use"
    assert "Nothing was done" in words(press(client, page, "Replace, and judge again"))
    assert texts() == ["Claim 1.", "Mended."]


def test_api_refuses_with_the_changes_and_takes_replace(zoo, upload):
    api, path = Api.of(zoo.member("boss")), upload.removeprefix("/projects/zoo/")
    refused = api.get(path)
    [text] = refused["corrections"]["texts"]
    assert (refused["state"], text["before"], text["after"]) == ("refused", "1.", "one.")
    assert "--" not in refused["faults"][0]
    api.post(f"{path}load/", answers_stand=True, status=400)

    api.post(f"{path}load/", replace=True, answers_stand=True)
    work()

    assert (api.get(path)["state"], api.get(path)["corrections"]) == ("loaded", None)
    assert labelled(zoo) == ["Claim 2.", "Claim one."]
