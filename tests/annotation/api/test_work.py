import shutil
from pathlib import Path

import pytest
from rest_framework.test import APIClient

from annotation.models import Feedback
from annotation.people.accounts import issue_token
from annotation.people.addresses import parse_networks

NEXT = "/api/v1/projects/zoo/next/"
TONE = Path(__file__).parents[1] / "audio" / "tone.mp3"


@pytest.fixture
def zoo(campaign, tmp_path):
    zoo = campaign(claims=2)
    shutil.copy(TONE, tmp_path / "s1.mp3")
    zoo.load(audio=tmp_path)
    zoo.open()
    return zoo


def api(zoo, name):
    client = APIClient(enforce_csrf_checks=True)
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(account=zoo.member(name).account)}")
    return client


def take(client):
    assignment = client.post(NEXT).json()["assignment"]
    answers = {claim["key"]: "explicit" for claim in assignment["claims"]}
    return f"/api/v1/assignments/{assignment['id']}", answers


def test_next_describes_the_unit(zoo):
    reply = api(zoo, "ana").post(NEXT).json()
    assignment = reply["assignment"]
    assert reply["state"] == "work"
    assert (assignment["topic"], assignment["text"]) == ("Zoos should close", "Text of s1.")
    assert assignment["labels"] == ["explicit", "implicit", "no_mention"]
    assert sorted(claim["text"] for claim in assignment["claims"]) == ["Claim 1.", "Claim 2."]
    assert assignment["expires_at"].endswith("Z")


def test_submit_answers_200_also_when_repeated(zoo):
    client = api(zoo, "ana")
    url, answers = take(client)
    replies = [client.post(f"{url}/submit/", {"answers": answers}) for _ in range(2)]
    assert [(r.status_code, r.json()) for r in replies] == [(200, {"state": "submitted"})] * 2
    assert client.post(NEXT).json()["state"] == "done"


def test_400_names_what_is_missing_or_unknown(zoo):
    client = api(zoo, "ana")
    url, answers = take(client)
    given, absent = answers
    reply = client.post(f"{url}/submit/", {"answers": {given: ["explicit"], "nope": "explicit"}})
    error = reply.json()
    assert reply.status_code == 400
    assert (error["missing"], error["unknown"], error["invalid"]) == ([absent], ["nope"], [given])
    assert absent in error["detail"]


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("", 400, "answers: This field is required"),
        ("{", 400, "JSON parse error"),
        ("[]", 400, "must be a JSON object"),
        ("null", 400, "must be a JSON object"),
        ('{"answers": []}', 400, "answers: Expected a dictionary"),
        ('{"answers": {}, "active_seconds": "nan"}', 400, "active_seconds"),
        ('{"answers": {"\\ud800": "explicit"}}', 400, "surrogate"),
        ("[" * 100_000, 400, "nested too deeply"),
        (" " * 1_100_000, 413, "limit of 1 MB (LABELJURY_MAX_REQUEST_MB"),
    ],
    ids=range(9),
)
def test_malformed_bodies_get_a_clear_error(zoo, body, status, detail):
    client = api(zoo, "ana")
    url, _ = take(client)
    reply = client.post(f"{url}/submit/", body, content_type="application/json")
    assert reply.status_code == status
    assert detail in reply.json()["detail"]


def test_draft_comes_back_with_the_unit_and_conflicts_after_a_skip(zoo):
    client = api(zoo, "ana")
    url, answers = take(client)
    assert client.put(f"{url}/draft/", {"answers": answers, "revision": 1}).json()["accepted"]
    stale = client.put(f"{url}/draft/", {"answers": {}, "revision": 1}).json()
    assert (stale["accepted"], stale["answers"]) == (False, answers)
    assert client.post(NEXT).json()["assignment"]["answers"] == answers
    assert client.post(f"{url}/skip/").json() == {"state": "skipped"}
    assert client.put(f"{url}/draft/", {"answers": {}, "revision": 2}).status_code == 409


def test_report_and_guidelines(zoo):
    client = api(zoo, "ana")
    url, _ = take(client)
    assert client.post(f"{url}/report/", {"problem": "Too quiet."}).status_code == 200
    assert Feedback.objects.get().text == "Too quiet."
    assert "The speaker argued that" in client.get(f"{url}/guidelines/").json()["markdown"]


def test_others_assignments_and_projects_look_missing(zoo, campaign):
    url, answers = take(api(zoo, "ana"))
    ben, stranger = api(zoo, "ben"), api(campaign(slug="other"), "sam")
    missing = ben.post("/api/v1/projects/absent/next/")
    assert missing.status_code == 404
    refusals = [
        stranger.post(NEXT),
        ben.post(f"{url}/submit/", {"answers": answers}),
        ben.put(f"{url}/draft/", {"answers": answers, "revision": 1}),
        ben.post(f"{url}/skip/"),
        ben.post(f"{url}/report/", {"problem": "Mine."}),
        ben.get(f"{url}/guidelines/"),
    ]
    assert {(reply.status_code, reply.content) for reply in refusals} == {(404, missing.content)}


def test_no_token_a_wrong_token_and_a_session_without_csrf_are_refused(zoo):
    client = APIClient(enforce_csrf_checks=True)
    assert client.post(NEXT).status_code == 401
    assert client.post(NEXT, headers={"Authorization": "Bearer wrong"}).status_code == 401
    client.force_login(zoo.member("ana").account)
    assert client.post(NEXT).status_code == 403


@pytest.mark.parametrize(
    ("trusted", "recorded"), [("", "127.0.0.1"), ("127.0.0.0/8", "203.0.113.7")]
)
def test_forwarded_address_is_believed_only_from_a_trusted_proxy(zoo, settings, trusted, recorded):
    settings.TRUSTED_PROXIES = parse_networks(trusted)
    client = api(zoo, "ana")
    url, answers = take(client)
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.7"}
    client.post(f"{url}/submit/", {"answers": answers}, headers=forwarded)
    assert zoo.project.judgments.get().address.address == recorded


def test_audio_goes_to_members_only_and_in_ranges(zoo, campaign):
    client = api(zoo, "ana")
    url = client.post(NEXT).json()["assignment"]["audio_url"]
    whole = client.get(url, headers={"Accept": "audio/*"})
    assert (whole["Content-Type"], whole.getvalue()) == ("audio/mpeg", TONE.read_bytes())
    part = client.get(url, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.getvalue()) == (206, TONE.read_bytes()[10:20])
    assert client.get(url, headers={"Range": "bytes=9999999-"}).status_code == 416

    stranger = api(campaign(slug="other"), "sam")
    assert APIClient().get(url).status_code == 401
    assert stranger.get(url).status_code == 404
    assert stranger.get(url.replace("/zoo/", "/other/")).status_code == 404
