import hashlib
import io
import os
from dataclasses import replace
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.errors import InputError
from annotation.jobs import MAX_ATTEMPTS
from annotation.models import Job
from labeljury.exports import ExportRequest, releases
from labeljury.runtime import background
from labeljury.runtime.waiting import freeze_now
from tests.support.csv_files import read_csv

API = "/api/v1/projects/zoo/releases/"
PAGE = reverse("releases", args=["zoo"])


@pytest.fixture
def zoo(campaign):
    zoo = campaign()
    zoo.open()
    zoo.judge("annabel", address="203.0.113.9")
    return zoo


def signed_in(zoo, role):
    client = Client()
    client.force_login(zoo.member(f"the-{role}", role).account)
    return client


def run_jobs():
    for job in Job.objects.filter(kind=releases.FREEZE):
        background.run_job(job.pk)


def frozen(zoo, name="v1", **options):
    return freeze_now(zoo.project, name=name, request=ExportRequest(**options))


def contents(response):
    with ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_researcher_freezes_and_downloads_by_api(zoo):
    client = signed_in(zoo, "researcher")
    started = client.post(API, {"name": "v1.0", "format": "jsonl"}, "application/json")
    assert (started.status_code, started.json()["state"]) == (202, "freezing")
    address = f"{API}{started.json()['id']}/"
    assert client.get(f"{address}download/").status_code == 409
    run_jobs()

    release = client.get(address).json()
    download = client.get(release["download_url"], headers={"Accept": "application/zip"})
    assert download["Content-Disposition"] == 'attachment; filename="zoo-v1.0.zip"'
    files = contents(download)
    assert {name: hashlib.sha256(data).hexdigest() for name, data in files.items()} == {
        file["name"]: file["sha256"] for file in release["files"]
    }
    assert files["answers.jsonl"].count(b"\n") == 3
    everything = b"".join(files.values())
    assert not [secret for secret in (b"annabel", b"203.0.113") if secret in everything]
    rest = client.get(release["download_url"], headers={"Range": "bytes=100-"})
    assert (rest.status_code, len(rest.getvalue())) == (206, release["size"] - 100)


def test_release_keeps_the_captions_that_it_was_frozen_with(zoo, tmp_path):
    first, task = frozen(zoo), zoo.project.task
    labels = (replace(task.labels[0], caption="Outright"), *task.labels[1:])
    zoo.project.task = replace(task, labels=labels)
    zoo.project.save(update_fields=["task_json"])
    for release, is_new in ((frozen(zoo, "v2"), True), (first, False)):
        releases.unpack(release=release, folder=tmp_path / release.name)
        for name in ("README.md", "labeljury-task.toml"):
            assert ("Outright" in (tmp_path / release.name / name).read_text()) == is_new


def test_researcher_freezes_in_the_console(zoo):
    client = signed_in(zoo, "researcher")
    form = {"name": "v1", "file_format": "csv", "is_working_copy": "on"}
    waiting = client.post(PAGE, form, follow=True)
    assert "v1 is being frozen" in waiting.text
    run_jobs()
    ready = client.get(waiting.redirect_chain[-1][0])
    assert "labels.csv" in ready.text
    assert ("Refresh" in waiting, "Refresh" in ready) == (True, False)
    again = client.post(PAGE, form)
    assert "Choose another name" in again.text


def test_later_work_never_changes_a_release(zoo, tmp_path):
    release, twin = frozen(zoo), frozen(zoo, "twin")
    zoo.judge("benedict", "no_mention")
    # As when a worker is taken for dead, and its job is given to another.
    releases.freeze(releases.job_of(release), lambda progress: None)
    release.refresh_from_db()
    assert release.sha256 == twin.sha256 != frozen(zoo, "v2").sha256
    releases.unpack(release=release, folder=tmp_path / "out")
    assert len(read_csv(tmp_path / "out" / "answers.csv")) == 3


def test_command_freezes_and_writes_the_release_again(zoo, tmp_path):
    call_command("export", "zoo", tmp_path / "first", "--freeze=v1", "--format=parquet")
    zoo.judge("benedict")
    call_command("export", "zoo", tmp_path / "again", "--release=v1")
    first, again = (
        (tmp_path / name / "answers.parquet").read_bytes() for name in ("first", "again")
    )
    assert first == again
    for arguments, why in (
        (["--freeze=v1"], "Choose another name"),
        (["--release=v9"], "Its releases: v1"),
        (["--release=v1", "--splits"], "takes no other option"),
    ):
        with pytest.raises(InputError, match=why):
            call_command("export", "zoo", tmp_path / "refused", *arguments)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ({"name": "../v1"}, "Use letters, digits"),
        ({"name": "v1", "batch": "nope"}, "Its batches: first"),
        ({"name": "v1", "splits": True}, "at least 3 topics"),
        ({"name": "v1", "licence": "a\nb"}, "in one line"),
        ({"name": "v1", "identify": True}, "not a field here"),
    ],
)
def test_bad_request_is_refused_before_any_job(zoo, body, why):
    response = signed_in(zoo, "researcher").post(API, body, "application/json")
    assert (response.status_code, why in response.json()["detail"]) == (400, True)
    assert not zoo.project.releases.exists()


def test_full_disk_leaves_no_file_and_frees_the_name(zoo, monkeypatch, settings):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(InputError, match="No space left"):
            frozen(zoo)
    assert list(settings.RELEASE_DIR.iterdir()) == []
    assert frozen(zoo).archive.is_file()


def test_job_of_a_killed_worker_is_finished_by_the_next_or_reported(zoo):
    retried, hopeless = (
        releases.start_release(project=zoo.project, name=name, request=ExportRequest())
        for name in ("v1", "v2")
    )
    (retried.folder / "half-written").mkdir(parents=True)
    Job.objects.filter(subject=hopeless.pk).update(attempt=MAX_ATTEMPTS)
    run_jobs()
    background.sweep()
    retried.refresh_from_db(), hopeless.refresh_from_db()
    assert list(retried.folder.iterdir()) == [retried.archive]
    assert (hopeless.state, "enough memory" in hopeless.error) == ("failed", True)


def test_interrupted_freeze_frees_the_name_without_a_server(zoo, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", interrupt)
        with pytest.raises(KeyboardInterrupt):
            frozen(zoo)
    assert frozen(zoo).state == "ready"


def test_damaged_archive_is_not_unpacked(zoo, tmp_path):
    release = frozen(zoo)
    release.archive.write_bytes(release.archive.read_bytes()[:-1])
    with pytest.raises(InputError, match="is damaged"):
        releases.unpack(release=release, folder=tmp_path / "out")


def test_admin_deletes_a_release_with_its_archive(zoo, django_capture_on_commit_callbacks):
    release = frozen(zoo)
    with django_capture_on_commit_callbacks(execute=True):
        assert signed_in(zoo, "admin").delete(f"{API}{release.pk}/").status_code == 204
    assert not release.folder.exists()
    assert zoo.project.releases.count() == 0
