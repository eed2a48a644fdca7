"""QAGS asks whether an article supports each sentence of a summary, and has no topics."""

from collections import defaultdict

import pytest
from django.urls import reverse

from annotation.models import Project
from annotation.people.members import add_members
from labeljury.runtime.waiting import refresh_now
from tests.support.api import Api
from tests.support.csv_files import read_csv
from tests.support.exported import exported
from tests.support.pages import heading
from tests.support.programs import require_data
from tests.support.visitors import browser_of, command

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

TASK = """
question = "According to the article"
labels = [
  {key = "supported", caption = "Supported", positive = true},
  {key = "unsupported", caption = "Not supported"},
]
"""
QUOTA = 3


def test_replayed_votes_give_the_published_labels_and_alpha(tmp_path):
    data = require_data("summaries")
    (tmp_path / "task.toml").write_text(TASK)
    command(f"project create qags policy=off method=majority --task {tmp_path / 'task.toml'}")
    command(f"load qags --speeches {data}/articles.csv --claims {data}/sentences.csv --keep place")
    command(f"batch open qags first --judgments {QUOTA}")
    project = Project.objects.get()

    votes = defaultdict(list)
    for vote in read_csv(data / "votes.csv"):
        votes[vote["speech_id"], vote["claim_id"]].append(vote["label"])
    articles = {row["speech_id"]: row["text"].strip() for row in read_csv(data / "articles.csv")}
    ballots = defaultdict(list)
    for row in read_csv(data / "sentences.csv"):
        shown = articles[row["speech_id"]], row["claim"].strip()
        ballots[shown].append(votes[row["speech_id"], row["claim_id"]])

    # Nobody chooses their unit, so each seat casts one of every pair's votes. Alpha is the same.
    for seat in range(QUOTA):
        voter = Api.of(member_of(project, f"voter{seat}"))
        left = {shown: iter(of) for shown, of in ballots.items()}
        while unit := voter.post("next/").get("assignment"):
            answers = {c["key"]: next(left[unit["text"], c["text"]])[seat] for c in unit["claims"]}
            voter.post(f"/assignments/{unit['id']}/submit/", answers=answers)
    refresh_now(project)

    labels = exported(project)["labels"]
    assert labels["label"].value_counts().to_dict() == {"supported": 531, "unsupported": 183}
    assert (labels["positive"].sum(), labels["place"].min()) == (531, 1)
    page = browser_of(member_of(project, "boss", "admin")).get(reverse("report", args=["qags"]))
    assert "alpha 0.514" in heading(page)


def member_of(project, name, role=None):
    add_members(project=project, names=[name], role=role)
    return project.members.get(name=name)
