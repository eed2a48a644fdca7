import random

import pytest
from bs4 import BeautifulSoup

from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE
from labeljury.exports import ExportRequest, export
from labeljury.projects.erasure import erase_member
from labeljury.refresh.running import outdate, refresh
from labeljury.refresh.stages import URGENT
from quality.channel.candidates import current_candidates
from quality.models import Score, Separation
from quality.scoring.separations import lift
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly
from tests.support.csv_files import read_csv
from tests.support.pages import heading, press, words

HONEST, TWINS = ["ana", "ben", "cat", "dan", "eve", "fay"], ["yan", "zoe"]
SHARED_UNITS = 3
# The twins are right on all but these claims of each speech, where they err together.
MISREAD = ("Claim 1.", "Claim 2.")


def judge(zoo, name):
    assignment = zoo.take(name)

    def answer(claim):
        slips = random.Random(f"{name} {assignment.unit.speech.key} {claim}").random() < 0.1
        is_wrong = claim in MISREAD if name in TWINS else slips
        return wrongly(claim) if is_wrong else rightly(claim)

    return zoo.submit(assignment, answer).unit


def worked(campaign, **settings):
    zoo = campaign(speeches=8, claims=20, **{"policy": "calibrated", **settings})
    zoo.open(quota=10)
    for name in (HONEST + TWINS) * SHARED_UNITS:
        judge(zoo, name)
    return zoo


@pytest.fixture
def zoo(campaign):
    zoo = worked(campaign, promote_min_units=1)
    refresh(zoo.project)
    return zoo


@pytest.fixture
def admin(zoo, client):
    client.force_login(zoo.member("admin", "admin").account)
    return client


def suspected():
    return sorted(Score.objects.filter(suspected=True).values_list("member__name", flat=True))


def test_suspects_keep_their_work_but_share_no_unit_and_wait_for_promotion(zoo):
    assert suspected() == TWINS
    assert {exclusion for _, exclusion in zoo.exclusions()} == {""}
    waiting = {
        one.member.name: one.obstacle for one in current_candidates(zoo.project) if one.obstacle
    }
    assert waiting == dict.fromkeys(TWINS, "is suspected of copying")
    units = [judge(zoo, name) for name in TWINS * 2]
    assert len(set(units)) == 4
    assert judge(zoo, "ana") in units


def test_separation_outlasts_the_suspicion_and_keeps_its_evidence(zoo, admin):
    # Many others turn out to read those claims as the twins do.
    votes = [
        (
            f"s{speech}",
            f"c{number}",
            f"old{voter}",
            (wrongly if number <= 2 else rightly)(f"Claim {number}."),
        )
        for speech in range(1, SHARED_UNITS + 1)
        for number in range(1, 21)
        for voter in range(12)
        if random.Random(f"{speech} {number} {voter}").random() < 0.7
    ]
    zoo.load(votes=votes)
    refresh(zoo.project)
    assert not set(TWINS) & set(suspected())
    assert judge(zoo, "yan") != judge(zoo, "zoe")
    page = admin.get(f"/projects/zoo/annotators/{zoo.member('zoe').pseudonym}/crowd/")
    assert "yan gave the same answer as zoe on 60 of 60 shared pairs" in words(page)
    assert "Claim 1." in words(page)


@pytest.mark.parametrize(("policy", "shown"), [("off", TWINS), ("paper", [])])
def test_only_the_calibrated_policy_separates(campaign, policy, shown):
    zoo = worked(campaign, policy=policy, max_kappa=1)
    refresh(zoo.project)
    assert (suspected(), Separation.objects.count()) == (shown, 0)
    assert judge(zoo, "yan") == judge(zoo, "zoe")


def test_admin_sees_them_and_follows_the_reason_to_its_pairs(zoo, admin):
    assert "2 annotators are suspected" in words(admin.get("/projects/zoo/"))
    listed = admin.get("/projects/zoo/annotators/", {"level": "suspected"})
    assert heading(listed) == "Everyone's work counts, and 2 are suspected"
    assert [row.name for row in listed.context["annotators"]] == TWINS
    assert words(listed).count("Suspected of copying, on too little evidence") == 2

    path = f"annotators/{zoo.member('yan').pseudonym}/crowd/"
    [cited] = [why for why in Api.of(zoo.member("admin")).rows(f"{path}reasons/") if why["items"]]
    assert "zoe" in cited["reason"]
    assert {(item["claim"], item["answer"]) for item in cited["items"]} >= {
        (claim, wrongly(claim)) for claim in MISREAD
    }
    links = BeautifulSoup(admin.get(f"/projects/zoo/{path}").text, "html.parser").select(
        ".reasons .cited a"
    )
    assert len(links) == len(cited["items"])
    speech = BeautifulSoup(admin.get(links[0]["href"]).text, "html.parser")
    [opened] = speech.select("details.pair[open]")
    assert links[0].text in opened.text


def test_lifted_separation_is_not_made_again(zoo, admin):
    page = press(admin, "/projects/zoo/annotators/", "Let them share units")
    assert "yan and zoe can be given the same units again" in words(page)
    outdate(zoo.project)
    refresh(zoo.project, stages=URGENT)
    assert judge(zoo, "yan") == judge(zoo, "zoe")
    [row] = Api.of(zoo.member("admin")).rows("separations/")
    assert row["lifted_at"]
    with pytest.raises(ConflictError, match="no longer kept apart"):
        lift(separation=Separation.objects.get(), actor=COMMAND_LINE)


def test_export_says_who_is_suspected_also_before_the_refresh(campaign, tmp_path):
    zoo = worked(campaign)
    export(project=zoo.project, folder=tmp_path / "out", request=ExportRequest(identify=True))
    rows = read_csv(tmp_path / "out" / "annotators.csv")
    assert [row["annotator"] for row in rows if row["suspected"] == "true"] == TWINS
    assert "too little evidence to convict: 2." in (tmp_path / "out" / "README.md").read_text()
    assert not Separation.objects.exists()


def test_erased_member_is_separated_from_nobody(zoo):
    erase_member(member=zoo.member("yan"))
    refresh(zoo.project)
    assert not Separation.objects.exists()
