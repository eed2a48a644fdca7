"""What a killed or earlier command leaves in a folder that may be published."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.management import call_command

from annotation.errors import InputError
from tests.support.csv_files import write_csv
from tests.support.servers import running
from tests.support.site import Site

# The real command, which signals itself when it opens or renames a file of the given name.
INTERRUPTED = """
import os, sys
from labeljury.cli import main

number, event, name, *sys.argv[1:] = sys.argv[1:]
pending = [int(number)]

def interrupt(happening, arguments):
    if happening == event and str(arguments[0]).endswith(name) and pending:
        os.kill(os.getpid(), pending.pop())

sys.addaudithook(interrupt)
main()
"""
VOTES = [("s1", "c1", name, "explicit") for name in ("annabel", "benedict")]
EXPORT = {"README.md", "croissant.json", "labeljury-task.toml", "SHA256SUMS"} | {
    f"{table}.csv" for table in ("labels", "answers", "annotators", "speeches")
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site")).migrated()
    write_csv(site.folder / "speeches.csv", "speech_id,topic,text", ("s1", "Zoos", "Close them."))
    write_csv(site.folder / "claims.csv", "speech_id,claim_id,claim", ("s1", "c1", "Cruel."))
    write_csv(site.folder / "votes.csv", "speech_id,claim_id,annotator,label", *VOTES)
    write_csv(site.folder / "plain.csv", "item,annotator,label", *(vote[1:] for vote in VOTES))
    site.run("project", "create", "zoo")
    files = [f"--{name}={name}.csv" for name in ("speeches", "claims", "votes")]
    site.run("load", "zoo", *files, "--audience=crowd")
    return site


@contextmanager
def interrupted(site, number, event, name, *arguments):
    command = [sys.executable, "-c", INTERRUPTED, str(int(number)), event, name, *arguments]
    options = {"cwd": site.folder, "env": site.environment, "stop_signal": signal.SIGKILL}
    with running(command, log=site.folder / "log", **options) as process:
        yield process


def kill(site, event, name, *arguments):
    with interrupted(site, signal.SIGKILL, event, name, *arguments) as process:
        assert process.wait(180) == -signal.SIGKILL, (site.folder / "log").read_text()


def listing(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def with_names(folder):
    return {name for name in listing(folder) if b"annabel" in contents(folder / name)}


def contents(path):
    return path.read_bytes() if path.is_file() else b""


def is_whole(folder):
    check = subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=folder, capture_output=True)
    return check.returncode == 0


def test_export_killed_while_writing_leaves_no_names_and_the_next_tidies_up(site, tmp_path):
    site.run("export", "zoo", tmp_path)
    kill(site, "open", "croissant.json", "export", "zoo", tmp_path, "--identify")
    assert with_names(tmp_path) == set()
    assert is_whole(tmp_path)
    site.run("export", "zoo", tmp_path)
    assert listing(tmp_path) == EXPORT


def test_export_killed_while_moving_in_leaves_its_warning_and_the_next_tidies_up(site, tmp_path):
    site.run("export", "zoo", tmp_path)
    kill(site, "os.rename", "annotators.csv", "export", "zoo", tmp_path, "--identify")
    assert "Do not publish it" in (tmp_path / "README.md").read_text()
    site.run("export", "zoo", tmp_path)
    assert (listing(tmp_path), with_names(tmp_path)) == (EXPORT, set())


def test_names_never_lie_beside_a_card_that_denies_them(site, tmp_path):
    site.run("export", "zoo", tmp_path, "--identify")
    kill(site, "os.rename", "annotators.csv", "export", "zoo", tmp_path)
    assert "No name or network address is included" in (tmp_path / "README.md").read_text()
    assert with_names(tmp_path) == set()


def test_killed_audit_and_aggregate_are_tidied_up_by_the_next(site, tmp_path):
    kill(site, "os.rename", "report.html", "audit", "plain.csv", "-o", tmp_path)
    kill(site, "os.rename", "one.csv", "aggregate", "plain.csv", "-o", tmp_path / "one.csv")
    site.run("aggregate", "plain.csv", "-o", tmp_path / "two.csv")
    assert listing(tmp_path) == {"two.csv"}


def test_commands_at_once_keep_each_others_work(site, tmp_path):
    arguments = ("export", "zoo", tmp_path)
    with interrupted(site, signal.SIGSTOP, "os.rename", "answers.csv", *arguments) as first:
        os.waitpid(first.pid, os.WUNTRACED)
        site.run("aggregate", "plain.csv", "-o", tmp_path / "mine.csv")
        # The second stops just before it asks for its turn, which shows that it has got there.
        with interrupted(
            site, signal.SIGSTOP, "os.mkdir", tmp_path.name, *arguments, "--identify"
        ) as second:
            os.waitpid(second.pid, os.WUNTRACED)
            second.send_signal(signal.SIGCONT)
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(1)
            first.send_signal(signal.SIGCONT)
            assert (first.wait(180), second.wait(180)) == (0, 0)
    assert listing(tmp_path) == EXPORT | {"mine.csv"}
    assert is_whole(tmp_path)
    assert with_names(tmp_path) == {"answers.csv", "annotators.csv"}


@pytest.fixture
def out(campaign, tmp_path):
    zoo = campaign(speeches=0, policy="off")
    zoo.load(
        speeches=[(f"s{number}", f"Topic {number}", "", "Text.") for number in (1, 2, 3)],
        claims=[(f"s{number}", "c1", "A claim.") for number in (1, 2, 3)],
        votes=[(f"s{number}", "c1", "annabel", "explicit") for number in (1, 2, 3)],
    )
    return tmp_path / "out"


def test_hidden_folder_that_the_first_release_left_is_removed_but_no_users_own(out, tmp_path):
    call_command("export", "zoo", tmp_path / "named", "--identify")
    call_command("export", "zoo", out / ".previous")
    (out / ".previous").chmod(0o700)
    left, notes = (Path(tempfile.mkdtemp(dir=out, prefix=".")) for _ in range(2))
    shutil.copy(tmp_path / "named" / "answers.csv", left)
    (notes / "todo.txt").write_text("Publish.")
    call_command("export", "zoo", out)
    assert {path.name for path in out.iterdir()} == EXPORT | {".previous", notes.name}


def test_copy_of_such_a_hidden_folder_stops_an_export(out):
    call_command("export", "zoo", out / ".k3x_9abc", "--identify")
    with pytest.raises(InputError, match=r"names, in \.k3x_9abc/answers\.csv"):
        call_command("export", "zoo", out)


@pytest.mark.parametrize(
    ("first", "then"), [("csv", "jsonl"), ("jsonl", "csv"), ("parquet", "csv")]
)
def test_anonymous_export_is_not_put_beside_an_identified_one(out, first, then):
    call_command("export", "zoo", out, "--identify", f"--format={first}")
    before = {path: path.read_bytes() for path in out.iterdir()}
    for options in ([], ["--freeze=v1"]):
        with pytest.raises(InputError, match=f"names, in answers.{first}, annotators.{first}"):
            call_command("export", "zoo", out, f"--format={then}", *options)
    assert {path: path.read_bytes() for path in out.iterdir()} == before

    call_command("export", "zoo", out, f"--format={first}")
    call_command("export", "zoo", out, f"--format={then}")
    assert {f"answers.{first}", f"answers.{then}"} < listing(out)


def test_splits_of_an_earlier_export_go_unless_the_user_has_changed_them(out):
    call_command("export", "zoo", out, "--splits")
    (out / "dev.csv").write_text("My own split")
    (out / "evidence.jsonl").write_text("Not even JSON")
    call_command("export", "zoo", out)
    assert listing(out) == EXPORT | {"dev.csv", "evidence.jsonl"}


def test_killed_backup_is_tidied_up_by_the_next(site, tmp_path):
    kill(site, "os.rename", "unfinished", "backup", tmp_path / "one.zip")
    assert list(tmp_path.glob(".*/unfinished"))
    site.run("backup", tmp_path / "two.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["two.zip"]
