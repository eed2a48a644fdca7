from datetime import datetime

import pytest
from django.db import connection
from django.db.models import QuerySet
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.db.prepared import Update, prepared, prepared_update
from annotation.models import Member
from tests.support.api import Api


@prepared
def members_named(*, name: str, active_only: bool) -> QuerySet[Member]:
    members = Member.objects.select_related("project").filter(name=name)
    members = members.exclude(project__title__contains="100%")
    return members.filter(is_active=True) if active_only else members


@prepared_update
def rejoin(*, member: int, at: datetime) -> Update:
    return Member.objects.filter(pk=member), {"joined_at": at, "probation": {"it's 5%": 1}}


@pytest.mark.parametrize("name", ["ana", "o'brien %s %(x)s"])
def test_prepared_queries_give_what_the_orm_gives(campaign, name):
    project, now = campaign(speeches=0).project, timezone.now()
    member = project.members.create(name=name, is_active=False)
    assert (rejoin(member=member.pk, at=now), rejoin(member=0, at=now)) == (1, 0)

    [found] = members_named(name=name, active_only=False)
    assert (found, found.joined_at, found.probation) == (member, now, {"it's 5%": 1})
    assert found.project.min_hourly_wage == project.min_hourly_wage
    assert members_named(name=name, active_only=True) == []
    assert members_named(name="nobody", active_only=False) == []


@pytest.mark.parametrize("seconds", [0, 200], ids=["until it is paused", "at a human pace"])
def test_taking_and_submitting_a_unit_takes_at_most_22_statements(campaign, clock, seconds):
    zoo = campaign(speeches=12, claims=18, tests=1, policy="calibrated", min_seconds=60)
    zoo.open()
    api = Api.of(zoo.member("ana"))
    api.client.defaults["REMOTE_ADDR"] = "203.0.113.1"
    counts = []
    while not zoo.member("ana").is_paused and len(counts) < 12:
        # A test's own transaction turns BEGIN and COMMIT into savepoints, which count the same.
        with CaptureQueriesContext(connection) as statements:
            unit = api.post("next/")["assignment"]
            answers = {claim["key"]: "explicit" for claim in unit["claims"]}
            clock(seconds=seconds)
            api.post(f"/assignments/{unit['id']}/submit/", answers=answers)
        counts.append(len(statements))
    assert len(counts) == (12 if seconds else 3)
    # The first cycle from an address also records it.
    assert max(counts[1:]) <= 22
