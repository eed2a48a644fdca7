import random

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.models import Project, Unit
from annotation.people.members import add_members
from annotation.serving import judging, leasing
from annotation.serving.served_unit import served_unit_of
from annotation.task.paper import EXPLICIT, IMPLICIT, NO_MENTION
from labeljury.demo import demo_links
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import outdate, refresh
from labeljury.refresh.stages import URGENT
from quality.models import Score
from quality.scoring.separations import separations_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def stored_audio(settings, tmp_path):
    settings.AUDIO_DIR = tmp_path


def installed():
    demo_links()
    return Project.objects.get()


def verdicts():
    scores = Score.objects.order_by("member", "audience")
    return list(scores.values_list("member__name", "audience", "policy_level", "suspected", "ring"))


def test_demo_shows_a_ring_a_guesser_suspects_and_a_channel_by_the_policys_own_verdict():
    project = installed()
    crowd = {score.member.name: score for score in Score.objects.filter(audience="crowd")}
    assert project.policy == "calibrated"
    assert not is_stale(project)

    convicted = [name for name, score in crowd.items() if score.ring is not None]
    assert len(convicted) >= 2
    assert all("ring" in name and crowd[name].member.set_aside for name in convicted)
    assert crowd["sim-clicker-1"].policy_level == "low_quality"

    apart = {(two.one.name, two.other.name) for two in separations_in(project)}
    assert ("sim-ring-4", "sim-ring-5") in apart
    for suspect in (crowd["sim-ring-4"], crowd["sim-ring-5"]):
        assert suspect.suspected
        assert not suspect.member.set_aside

    honest = [score for name, score in crowd.items() if "honest" in name]
    assert not any(one.suspected or one.member.set_aside for one in honest)
    channel = Score.objects.filter(audience="channel", policy_level="reliable")
    assert [one.member.in_channel for one in channel] == [True] * 3
    assert project.judgments.latest("submitted_at").submitted_at < timezone.now()

    before = verdicts()
    Score.objects.all().delete()
    outdate(project)
    refresh(project, stages=URGENT)
    assert verdicts() == before


def test_visitors_click_through_seven_units_at_once_whatever_they_answer():
    project, chance = installed(), random.Random(1)
    add_members(project=project, names=["yes", "no"], role="annotator")
    habits = {
        "demo-annotator": (EXPLICIT, IMPLICIT, NO_MENTION),
        "yes": (EXPLICIT,),
        "no": (NO_MENTION,),
    }
    for _ in range(7):
        for name, labels in habits.items():
            offer = leasing.next_unit(member=project.members.get(name=name), address="127.0.0.1")
            assert offer.assignment, (name, offer)
            lines = served_unit_of(offer.assignment).in_stored_order
            answers = {line.key: chance.choice(labels) for line in lines}
            judging.submit(assignment=offer.assignment, answers=answers, address="127.0.0.1")
        refresh(project, stages=URGENT)
    assert not project.members.exclude(paused_at=None)
    assert not Unit.objects.filter(batch__name="first", counted=F("quota"))


def test_demo_is_the_same_every_time():
    def past():
        with transaction.atomic():
            work = installed().judgments.order_by("pk")
            seen = list(work.values_list("member__name", "answers", "seconds")), verdicts()
            transaction.set_rollback(True)
        return seen

    assert past() == past()
