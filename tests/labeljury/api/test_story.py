"""The paper's campaign through the API alone, starting from the token of a site admin."""

import csv
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Account
from annotation.people.accounts import issue_token
from labeljury.runtime.background import run_job, sweep
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly

SPEECHES, CLAIMS = range(1, 9), range(1, 11)
SETTINGS = {"min_seconds": 0, "quiz_units": 1, "test_unit_share": 0, "watch_failures": 4}


@pytest.fixture
def admin(db, tmp_path, settings):
    settings.UPLOAD_DIR, settings.RELEASE_DIR = tmp_path / "uploads", tmp_path / "releases"
    return Api(issue_token(account=Account.objects.create(username="root", is_site_admin=True)))


@pytest.fixture
def background(clock):
    """Lets the workers catch up."""

    def background():
        clock(minutes=1)
        for job in sweep():
            run_job(job)

    return background


def upload(admin, kind, *lines):
    file = SimpleUploadedFile(f"{kind}.csv", "\n".join(lines).encode())
    sent = admin.send("post", "uploads/", {"kind": kind, "file": file}, format="multipart")
    admin.post(f"uploads/{sent['id']}/load/")


def hire(admin, name, role="annotator"):
    pseudonym = admin.post("members/", name=name, role=role)["pseudonym"]
    member = Api(admin.post(f"members/{pseudonym}/token/")["token"])
    offer = member.post("next/")
    assert offer["state"] == "consent"
    member.post("consent/accept/", version=offer["consent"]["version"])
    return member


def work(member, answer=rightly, *, units=99):
    """Each submission's reply."""
    replies = []
    while len(replies) < units and (unit := member.post("next/").get("assignment")):
        answers = {claim["key"]: answer(claim["text"]) for claim in unit["claims"]}
        replies.append(member.post(f"/assignments/{unit['id']}/submit/", answers=answers))
    return replies


def test_the_papers_story(admin, background):
    admin.post("/projects/", slug="zoo", **SETTINGS)
    upload(admin, "speeches", "speech_id,topic,text", *(f"s{s},Zoos,Text {s}." for s in SPEECHES))
    background()
    upload(
        admin, "claims", "speech_id,claim", *(f"s{s},Claim {c}." for s in SPEECHES for c in CLAIMS)
    )
    background()
    assert [row["state"] for row in admin.rows("uploads/")] == ["loaded", "loaded"]

    experts = admin.post("batches/", name="experts", audience="experts", judgments=2)
    work(hire(admin, "eve", "expert"))
    # They agree on eight claims of each speech, which become its tests.
    work(hire(admin, "ida", "expert"), lambda c: rightly(c) if int(c[6:-1]) <= 8 else wrongly(c))
    assert admin.post(f"batches/{experts['id']}/make-tests/") == {"tests": 64}

    admin.post("batches/", name="crowd", judgments=3, quiz=True)
    crowd = {name: hire(admin, name) for name in ("ana", "ben", "cat", "nay")}
    [quiz] = work(crowd["nay"], lambda claim: "no_mention")
    assert sorted(line["is_right"] for line in quiz["corrections"]) == [False] * 3 + [True] * 3
    assert [len(work(crowd[name])) for name in ("ana", "ben", "cat")] == [8, 8, 8]
    background()
    levels = {row["annotator"]: row["level"] for row in admin.rows("annotators/", audience="crowd")}
    assert levels == {"ana": "reliable", "ben": "reliable", "cat": "reliable", "nay": "low_quality"}

    for candidate in admin.rows("channel/candidates/")[:2]:
        admin.post("channel/", pseudonym=candidate["pseudonym"], step="promote")
    admin.post("batches/", name="trusted", audience="channel", judgments=2)
    background()
    assert (len(work(crowd["ana"])), work(crowd["cat"])) == (7, [])

    work(crowd["ben"], wrongly, units=2)
    background()
    [slipped] = admin.rows("channel/", kind="suspended")
    assert slipped["annotator"] == "ben"
    assert slipped["reason"] == "Failed 4 of their last 4 hidden tests."
    assert crowd["ben"].post("next/")["state"] == "closed"
    admin.post("channel/", pseudonym=slipped["pseudonym"], step="confirm")

    release = admin.post("releases/", name="v1")
    background()
    download = admin.get(f"releases/{release['id']}/download/")
    with zipfile.ZipFile(io.BytesIO(download.getvalue())) as archive:
        labels = list(csv.DictReader(io.StringIO(archive.read("labels.csv").decode())))
    assert len(labels) == 80
    assert {row["source"] for row in labels} == {"experts"}
