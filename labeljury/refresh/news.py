"""The inputs of a stage that are not counted as decisions. Each gives a quick version of one."""

import hashlib
from collections.abc import Iterable

from django.db.models import Count

from annotation.models import Assignment, Batch, KnownAnswer, Subject
from annotation.serving.eligibility import audiences_of
from labeljury.refresh.state import State


def judgments(state: State) -> int:
    """With those that amendments superseded, so that the number rises with every change."""
    return state.work["all"] + state.work["superseded"]


def counted_judgments(state: State) -> int:
    """A lease that runs out can let a late judgment count."""
    return state.work["counted"]


def models_answers(state: State) -> int:
    """They can change a label or a round only as advice."""
    return state.revisions[Subject.REFERENCES] if state.project.advice else 0


def skips(state: State) -> int:
    skipped = Assignment.objects.filter(state=Assignment.State.SKIPPED)
    return skipped.filter(member__project=state.project).count()


def suspended_members(state: State) -> str:
    """With all that can end a suspension but their score."""
    suspended = state.project.members.filter(is_suspended=True).order_by("pk")
    return _hashed(suspended.values_list("pk", "is_active", "role").annotate(Count("overrides")))


def overruled_jurors(state: State) -> int:
    """Overrides say who judges the tests. Where there are none, they need no new scoring."""
    overrides = state.revisions[Subject.OVERRIDES]
    tests = KnownAnswer.objects.filter(speech__project=state.project)
    return overrides if overrides and tests.exists() else 0


def who_may_work(state: State) -> str:
    """Of the members themselves, since they join by many ways and any could forget to say so."""
    return _hashed(
        (one.pk, one.origin, audiences_of(one), sorted(one.set_aside), one.vouched_for)
        for one in state.members.values()
        if not one.has_used_up_units
    )


def who_took_what(state: State) -> str:
    assignments = Assignment.objects.filter(member__project=state.project)
    kinds = ("state", "skips_free")
    by_state = assignments.values_list(*kinds).annotate(Count("pk")).order_by(*kinds)
    return _hashed([*by_state, state.project.households.count()])


def live_batches(state: State) -> str:
    """Any of them may have a quiz that shuts someone out."""
    batches = state.project.batches.filter(state__in=Batch.LIVE).order_by("pk")
    return _hashed(batches.values_list("pk", flat=True))


def _hashed(values: Iterable[object]) -> str:
    return hashlib.blake2s(repr(list(values)).encode(), digest_size=8).hexdigest()
