"""From a file that is loaded, or that an earlier release stored, to what an annotator hears."""

import errno
import hashlib
import shutil
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection

from annotation import jobs
from annotation.errors import InputError
from annotation.loading import audio_files, playback
from annotation.models import Audio, Job
from labeljury.backups import make_backup, restore_backup
from labeljury.demo import demo_links
from labeljury.exports import ExportRequest, export
from labeljury.runtime.background import is_long, run_job, sweep
from tests.support import recordings as made
from tests.support.api import Api
from tests.support.pages import words
from tests.support.recordings import KINDS, SECONDS


@pytest.fixture
def zoo(campaign):
    zoo = campaign()
    zoo.open()
    return zoo


@pytest.fixture
def ana(zoo, client):
    client.force_login(zoo.member("ana").account)
    return client


def load(zoo, content, name="s1.mp3"):
    """What the command printed."""
    folder, printed = zoo.folder / "recordings", StringIO()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / name).write_bytes(content)
    call_command("load", zoo.project.slug, "--audio", folder, stdout=printed, stderr=StringIO())
    return printed.getvalue()


def store_unchecked(zoo, content, extension, speech="s1"):
    """As an earlier release left it."""
    digest = hashlib.sha256(content).hexdigest()
    audio = Audio.objects.create(digest=digest, extension=extension, seconds=99)
    audio.path.parent.mkdir(exist_ok=True)
    audio.path.write_bytes(content)
    zoo.project.speeches.filter(key=speech).update(audio=audio)
    return audio


def work_in_background():
    while waiting := sweep():
        for job in waiting:
            run_job(job)


def unit_of(client):
    return client.post("/api/v1/projects/zoo/next/").json()["assignment"]


def heard_by(client):
    response = client.get(unit_of(client)["audio_url"])
    return response["Content-Type"], response.getvalue()


def notices_for(client):
    page = client.get(f"/assignments/{unit_of(client)['id']}/").text
    return [name for name in ("pending", "damaged", "error") if f'data-notice="{name}">' in page]


def seconds_in(content):
    samples, rate = made.decoded(content)
    return len(samples) / rate


def stored_files(settings):
    return sorted(path for path in settings.AUDIO_DIR.rglob("*") if path.is_file())


@pytest.mark.parametrize("spoil", [made.cut, made.overwritten])
@pytest.mark.parametrize("name", ["constant.mp3", "plain.flac", "plain.opus", "alac.m4a"])
def test_cut_or_damaged_file_is_refused_by_name(zoo, name, spoil):
    with pytest.raises(InputError, match=r'the audio "s1\.mp3" is (cut short|damaged)'):
        load(zoo, spoil(KINDS[name]()))
    assert not Audio.objects.exists()


@pytest.mark.parametrize(
    "name", ["alac.m4a", "adpcm.wav", "plain.opus", "vorbis.ogg", "bare-variable.mp3"]
)
def test_what_some_browser_cannot_play_is_heard_as_mp3_and_exported_as_it_was(zoo, ana, name):
    load(zoo, KINDS[name]())
    work_in_background()

    content_type, content = heard_by(ana)
    assert content_type == "audio/mpeg"
    assert content != KINDS[name]()
    assert seconds_in(content) == pytest.approx(SECONDS, abs=0.15)
    export(project=zoo.project, folder=zoo.folder / "out", request=ExportRequest(audio=True))
    [exported] = (zoo.folder / "out" / "audio").iterdir()
    assert exported.read_bytes() == KINDS[name]()


@pytest.mark.parametrize("name", ["streamed.wav", "bare-variable.mp3"])
def test_pace_rule_gets_the_true_length_of_a_file_that_does_not_state_it(zoo, name):
    load(zoo, KINDS[name]())
    assert Audio.objects.get().seconds == pytest.approx(SECONDS, abs=0.1)


@pytest.mark.parametrize("name", ["s1.MP3", "s1.oga", "s1.Mp4"])
def test_file_is_found_under_an_unusual_ending(zoo, name):
    assert "Added 1 recording." in load(zoo, made.opus(), name)


def test_file_of_another_format_is_refused_and_not_overlooked(zoo):
    with pytest.raises(InputError, match=r'"s1\.aiff" is not mp3'):
        load(zoo, made.encoded("aiff", "pcm_s16be"), "s1.aiff")


def test_file_past_the_limit_is_refused_by_naming_it(zoo, monkeypatch):
    monkeypatch.setenv("LABELJURY_MAX_AUDIO_MB", "1")
    with pytest.raises(InputError, match=r"1 MB \(LABELJURY_MAX_AUDIO_MB raises it\)"):
        load(zoo, made.wav() + bytes(2**20))


def test_playable_file_is_served_as_it_is_and_needs_no_job(zoo, ana):
    assert "convert" not in load(zoo, made.wav())
    sweep()
    assert not Job.objects.filter(kind=playback.PREPARE).exists()
    assert (heard_by(ana), notices_for(ana)) == (("audio/wav", made.wav()), [])


def test_original_is_offered_with_a_word_until_the_copy_has_a_url_of_its_own(zoo, ana):
    assert "The server will convert 1 recording" in load(zoo, made.opus())
    first_url = unit_of(ana)["audio_url"]
    assert (heard_by(ana), notices_for(ana)) == (("audio/ogg", made.opus()), ["pending"])
    work_in_background()

    url = unit_of(ana)["audio_url"]
    asked = ana.get(f"/api/v1/projects/zoo/recordings/{Audio.objects.get().digest}/")
    assert asked.json() == {"audio_state": "ready", "audio_url": url}
    assert notices_for(ana) == []
    assert ana.get(first_url).getvalue() == made.opus()
    part = ana.get(url, headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.getvalue()) == (206, heard_by(ana)[1][100:200])
    assert ana.get(f"{first_url}?copy=../{Audio.objects.get().digest}").status_code == 404


def test_copy_that_has_gone_is_made_again(zoo, ana):
    load(zoo, made.opus())
    work_in_background()
    before = heard_by(ana)
    Audio.objects.get().copy_path.unlink()

    assert ana.get(unit_of(ana)["audio_url"]).status_code == 404
    assert notices_for(ana) == ["pending"]
    work_in_background()
    assert heard_by(ana) == before


def test_recordings_of_an_earlier_release_are_checked_a_few_at_a_time(campaign):
    names = ["constant.mp3", "plain.wav", "plain.flac", "alac.m4a", "adpcm.wav"]
    zoo = campaign(speeches=len(names))
    for number, name in enumerate(names, 1):
        store_unchecked(zoo, KINDS[name](), name.partition(".")[2], f"s{number}")
    sweep(), sweep()
    queued = Job.objects.filter(kind=playback.PREPARE)
    assert [is_long(job.pk) for job in queued] == [True] * playback.MOST_QUEUED
    work_in_background()

    stored = Audio.objects.order_by("pk")
    assert [(one.state, round(one.seconds)) for one in stored] == [("ready", SECONDS)] * 5
    assert [bool(one.copy_digest) for one in stored] == [False, False, True, True, True]


def test_admins_learn_of_a_damaged_recording_and_may_replace_it_after_work_began(
    zoo, ana, campaign
):
    other = campaign(slug="other")
    other.project.speeches.update(audio=store_unchecked(zoo, made.cut(made.flac()), "flac"))
    zoo.judge("ben")
    work_in_background()
    assert (unit_of(ana)["audio_url"], notices_for(ana)) == (None, ["damaged"])
    assert Audio.objects.get().seconds is None
    assert "The recording of s1 is cut short" in other.project.log.latest("pk").detail

    boss = zoo.member("boss", "admin")
    ana.force_login(boss.account)
    assert "1 recording is damaged" in words(ana.get("/projects/zoo/"))
    assert "s1 Its recording is cut short" in words(
        ana.get("/projects/zoo/speeches/?audio=damaged")
    )
    api = Api.of(boss)
    [speech] = api.get("speeches/?audio_state=damaged")["results"]
    assert speech["audio_fault"].startswith("is cut short")

    assert "Changed 1 recording." in load(zoo, made.wav())
    assert api.get("status/")["damaged_recordings"] == 0
    with pytest.raises(InputError, match="annotators have already worked on it"):
        load(zoo, made.mp3())


def fill_disk_while_writing(monkeypatch):
    class Full:
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    write = audio_files.write_playable_copy
    monkeypatch.setattr(audio_files, "write_playable_copy", lambda path, _: write(path, Full()))


def leave_little_space(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))


@pytest.mark.parametrize("hinder", [fill_disk_while_writing, leave_little_space])
def test_full_disk_leaves_nothing_behind_and_the_copy_is_made_later(
    zoo, client, settings, monkeypatch, clock, hinder
):
    load(zoo, made.opus())
    client.force_login(zoo.member("boss", "admin").account)
    with monkeypatch.context() as patched:
        hinder(patched)
        work_in_background()
    assert stored_files(settings) == [Audio.objects.get(state="converting").path]
    assert "will be tried again. The server's disk is full" in words(client.get("/projects/zoo/"))

    clock(minutes=11)
    work_in_background()
    assert Audio.objects.get(state="ready").copy_path.exists()
    assert "recording" not in words(client.get("/projects/zoo/"))


def test_missing_original_holds_up_no_other_and_is_mended_by_loading_it_again(campaign, clock):
    zoo = campaign(speeches=2)
    store_unchecked(zoo, made.opus(), "opus").path.unlink()
    store_unchecked(zoo, made.flac(), "flac", "s2")
    work_in_background()
    assert "s1 is missing from the data folder" in Job.objects.get(state="failed").error
    assert Audio.objects.get(extension="flac").state == "ready"

    load(zoo, made.opus())
    clock(minutes=11)
    work_in_background()
    assert Audio.objects.get(extension="opus").state == "ready"


def test_worker_that_takes_over_halfway_leaves_one_whole_copy(
    zoo, ana, settings, monkeypatch, clock
):
    load(zoo, made.opus())
    job = jobs.enqueue(project=zoo.project, kind=playback.PREPARE, subject=Audio.objects.get().pk)
    write, seen = audio_files.write_playable_copy, []

    def stall(path, copy):
        """What the second worker finds here is also what a kill leaves."""
        copy.write(b"Half a copy")
        copy.flush()
        monkeypatch.setattr(audio_files, "write_playable_copy", write)
        clock(minutes=2)
        run_job(job.pk)
        seen.extend(stored_files(settings))

    monkeypatch.setattr(audio_files, "write_playable_copy", stall)
    run_job(job.pk)

    audio = Audio.objects.get()
    assert seen == stored_files(settings) == [audio.path, audio.copy_path]
    assert Job.objects.get(pk=job.pk).state == "done"
    assert seconds_in(heard_by(ana)[1]) == pytest.approx(SECONDS, abs=0.15)


@pytest.mark.usefixtures("transactional_db")
def test_backup_holds_the_copies_and_does_not_count_them_as_originals(zoo, settings, tmp_path):
    load(zoo, made.opus())
    work_in_background()
    audio = Audio.objects.get()
    assert make_backup(tmp_path / "whole.zip").warnings == []
    audio.path.unlink()
    assert "lacks 1 recording" in make_backup(tmp_path / "lacking.zip").warnings[0]

    call_command("flush", interactive=False)
    shutil.rmtree(settings.AUDIO_DIR)
    restore_backup(tmp_path / "whole.zip")
    assert stored_files(settings) == [audio.path, Audio.objects.get(state="ready").copy_path]


@pytest.mark.usefixtures("campaign", "transactional_db")
@pytest.mark.sqlite_is_enough
def test_demo_is_decoded_outside_its_transaction_and_heard_as_mp3(client, monkeypatch):
    inspect, in_transaction = audio_files.inspect_audio, []

    def noting(path):
        in_transaction.append(connection.in_atomic_block)
        return inspect(path)

    monkeypatch.setattr(audio_files, "inspect_audio", noting)
    monkeypatch.setattr("labeljury.demo.install.simulate_past", lambda project: None)  # Slow.
    client.get(dict(demo_links())["admin"])
    assert in_transaction == [False] * 6

    Audio.objects.exclude(speeches__key="cars-pro").update(state="ready")  # One is enough.
    work_in_background()
    [speech] = client.get("/api/v1/projects/demo/speeches/?speech_id=cars-pro").json()["results"]
    assert client.get(speech["audio_url"])["Content-Type"] == "audio/mpeg"
