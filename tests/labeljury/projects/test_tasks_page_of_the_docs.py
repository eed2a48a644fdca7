import shlex

from django.core.management import call_command
from markdown_it import MarkdownIt

from annotation.models import Member
from annotation.serving import judging, leasing
from tests.support.campaign import answers_to
from tests.support.csv_files import read_csv
from tests.support.programs import ROOT


def run(script):
    for line in script.replace("\\\n", "").splitlines():
        call_command(*shlex.split(line.removeprefix("labeljury ")))


def test_commands_lead_from_the_spreadsheet_to_labels(db, tmp_path, monkeypatch):
    tokens = MarkdownIt().parse((ROOT / "docs" / "tasks.md").read_text(encoding="utf-8"))
    *files, setting_up, exporting = (token.content for token in tokens if token.type == "fence")
    monkeypatch.chdir(tmp_path)
    for name, content in zip(("reviews.csv", "aspects.csv", "task.toml"), files, strict=True):
        (tmp_path / name).write_text(content)
    run(setting_up)
    answers = {"Cleanliness": "praise", "Staff": "complaint", "Food": "nothing"}
    for member in Member.objects.all():
        assignment = leasing.next_unit(member=member).assignment
        judging.submit(
            assignment=assignment, answers=answers_to(assignment, answers.get), address=None
        )
    run(exporting)

    rows = [row for row in read_csv(tmp_path / "results" / "labels.csv") if row["label"]]
    assert {row["claim"]: row["label"] for row in rows} == answers
    assert {row["Hotel"] for row in rows} <= {"Seaview", "Old Mill"}
    assert {"p_praise", "n_nothing"} <= rows[0].keys()
