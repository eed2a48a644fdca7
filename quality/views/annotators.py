"""The table of annotators, and the page of each."""

from typing import Any

from django import forms
from django.db.models import Case, Count, F, Q, QuerySet, Sum, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.models import Audience, Member
from annotation.models.work import ACTIVITY_FIELDS
from annotation.people.access import Access, Right, access_member
from annotation.serving import pace, skips
from annotation.serving.eligibility import MAX_PROBATION_UNITS, give_probation
from annotation.views.base import button, cleaned, page, paged, search, show
from annotation.views.stale import EditForm
from annotation.wording import plural
from quality.models import LEVEL_CHOICES, Score, Separation
from quality.pay.payees import shared_payees_of
from quality.scoring import separations
from quality.scoring.cited_items import CitedReason, cited_reasons, cited_separations
from quality.scoring.history import judgments_of, marked
from quality.scoring.measure_scales import measure_scales_of
from quality.scoring.verdicts import explained, overrule, stored_scores
from quality.stats import matches
from quality.stats.levels import Level

WORST_FIRST = [Level.UNRELIABLE, Level.LOW_QUALITY, Level.PENDING, Level.RELIABLE]
OFFERED_PROBATION = 3
SUSPECTED = "suspected"
STILL_PAUSED = "Saved, but {member} is still paused. End the pause to let them work."
TO_CONVICT = (
    f"A conviction takes at least {matches.EXCESS_TO_CONVICT} more shared mistakes than expected, "
    f"{matches.OVERLAP_TO_CONVICT} shared answers and odds of {matches.ODDS_TO_CONVICT:,} to 1."
)
MEASURES = (
    "units",
    "consensus_kappa",
    "kappa",
    "max_kappa",
    "test_failure",
    "accept_rate",
    "median_seconds",
    "skip_rate",
)


class LevelForm(EditForm):
    is_one_decision = True

    level = forms.ChoiceField(
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("", "Let the policy decide"),
            (Level.RELIABLE, "Reliable: count their work and give them more"),
            (Level.LOW_QUALITY, "Low quality: set their work aside"),
            (Level.UNRELIABLE, "Unreliable: set their work aside"),
        ],
    )
    note = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Why, for the other admins. The annotator never sees it.",
    )

    def __init__(self, member: Member, audience: str, data: Any = None) -> None:
        override = member.overrides.filter(audience=audience).order_by("pk").last()
        super().__init__(data, stored={"level": override.level if override else ""})
        self.heading = f"The level of {member} is not saved yet"


class ProbationForm(EditForm):
    is_one_decision = True

    units = forms.IntegerField(min_value=0, max_value=MAX_PROBATION_UNITS, help_text="0 ends it.")

    def __init__(self, member: Member, audience: str, data: Any = None) -> None:
        left = member.probation.get(audience, 0)
        offered = left or OFFERED_PROBATION
        super().__init__(data, stored={"units": left}, initial={"units": offered})
        self.heading = f"The probation of {member} is not saved yet"


@page(Right.READ)
def annotators(request: HttpRequest, access: Access) -> HttpResponse:
    rows = paged(request, _sorted(request, access, _filtered(request, access)))
    return show(
        request,
        access,
        "quality/annotators.html",
        rows=rows,
        annotators=explained(access, list(rows)),
        levels=[*LEVEL_CHOICES, (SUSPECTED, "Suspected")],
        paused=pace.paused_members(access.project) if access.manages else [],
        separations=_separations(access) if access.manages else [],
        audiences=Audience.choices,
        **_totals(access),
    )


def _separations(access: Access) -> list[tuple[Separation, CitedReason]]:
    in_force = separations.separations_in(access.project)
    return [(one, CitedReason(separations.evidence_of(one), [])) for one in in_force]


def _totals(access: Access) -> dict[str, Any]:
    return Score.objects.filter(member__project=access.project).aggregate(
        scored=Count("member", distinct=True),
        suspects=Count("member", filter=Q(suspected=True), distinct=True),
        set_aside=Count("member", filter=~Q(member__set_aside={}), distinct=True),
    )


def _filtered(request: HttpRequest, access: Access) -> QuerySet[Score]:
    wanted: dict[str, object] = {f"member__{access.name_field}__icontains": search(request)}
    if (level := request.GET.get("level")) in WORST_FIRST:
        wanted["level"] = level
    elif level == SUSPECTED:
        wanted["suspected"] = True
    if (audience := request.GET.get("audience")) in Audience.values:
        wanted["audience"] = audience
    return stored_scores(access.project).filter(**wanted)


def _sorted(request: HttpRequest, access: Access, scores: QuerySet[Score]) -> QuerySet[Score]:
    name = F(f"member__{access.name_field}")
    worst_first = Case(*(When(level=level, then=rank) for rank, level in enumerate(WORST_FIRST)))
    keys: dict[str, F | Case] = {
        "name": name,
        "level": worst_first,
        **{measure: F(measure) for measure in MEASURES},
    }
    asked = request.GET.get("sort", "level")
    key = keys.get(asked.removeprefix("-"), worst_first)
    order = key.desc(nulls_last=True) if asked.startswith("-") else key.asc(nulls_last=True)
    return scores.order_by(order, F("ring").asc(nulls_last=True), "-suspected", name, "audience")


@page(Right.READ)
def annotator(request: HttpRequest, access: Access, pseudonym: str, audience: str) -> HttpResponse:
    member = access_member(access, pseudonym)
    score = get_object_or_404(member.scores, audience=audience)
    [row] = explained(access, [score])
    judgments = judgments_of(member, audience)
    rows = paged(request, judgments)
    ring = Score.objects.filter(
        member__project=access.project, audience=audience, ring=score.ring or 0
    )
    return show(
        request,
        access,
        "quality/annotator.html",
        member=member,
        score=score,
        row=row,
        reasons=cited_reasons(row),
        separations=cited_separations(score) if access.manages else [],
        payees=shared_payees_of(member) if access.manages else [],
        to_convict=TO_CONVICT,
        allowance=skips.allowance_of(member),
        scales=measure_scales_of(score, access.project),
        other_audiences=member.scores.exclude(pk=score.pk).values_list("audience", flat=True),
        ring=ring.exclude(pk=score.pk).values_list(
            "member__pseudonym", f"member__{access.name_field}"
        ),
        activity=judgments.aggregate(
            **{f"all_{name}": Sum(name) for name in ("seconds", *ACTIVITY_FIELDS)}
        ),
        rows=rows,
        history=marked(list(rows)),
        last_step=member.channel_events.order_by("pk").last() if access.manages else None,
        decisions=member.log.select_related("actor").order_by("-pk")[:20] if access.manages else [],
        level_form=LevelForm(member, audience),
        probation=member.probation.get(audience, 0),
        probation_form=ProbationForm(member, audience),
    )


@button(Right.MANAGE)
def lift_separation(request: HttpRequest, access: Access, separation_id: int) -> str:
    separation = get_object_or_404(Separation, one__project=access.project, pk=separation_id)
    separations.lift(separation=separation, actor=access.account)
    return f"{separation.one} and {separation.other} can be given the same units again."


@button(Right.MANAGE)
def set_level(request: HttpRequest, access: Access, pseudonym: str, audience: str) -> str:
    member = access_member(access, pseudonym)
    chosen = cleaned(LevelForm(member, audience, request.POST))
    overrule(member=member, audience=audience, actor=access.account, **chosen)
    if member.is_paused and audience in member.vouched_for:
        return STILL_PAUSED.format(member=member)
    return f"Saved for {member}. Labels follow in a moment."


@button(Right.MANAGE)
def set_probation(request: HttpRequest, access: Access, pseudonym: str, audience: str) -> str:
    member = access_member(access, pseudonym)
    units = cleaned(ProbationForm(member, audience, request.POST))["units"]
    give_probation(member=member, audience=audience, units=units, actor=access.account)
    if member.is_paused:
        return STILL_PAUSED.format(member=member)
    return f"{member} can take {plural(units, 'more unit')}."
