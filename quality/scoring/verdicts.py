"""Joins a score with the project's policy and the admins' overrides: whose work counts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import CharField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf

from annotation import log
from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Audience, Exclusion, Member, Project, Subject
from annotation.people.access import Access
from annotation.serving.setting_aside import Standings, set_standings
from quality.models import LEVEL_CHOICES, Override, Policy, Score
from quality.scoring.group_work import names_in
from quality.stats.explanations import explain
from quality.stats.levels import Level, Reason

EXCLUDING_LEVELS = (Level.UNRELIABLE, Level.LOW_QUALITY)
OVERRIDE_LEVELS = (Level.RELIABLE, *EXCLUDING_LEVELS)

Overrides = Mapping[tuple[int, str], Override]


@dataclass(frozen=True)
class Verdict:
    score: Score
    override: Override | None
    policy: str

    @property
    def level(self) -> str:
        return self.override.level if self.override else self.score.policy_level

    @property
    def caption(self) -> str:
        return dict(LEVEL_CHOICES)[self.level]

    @property
    def is_juror(self) -> bool:
        """Whether they help to judge the tests: reliable without them, or by an admin's word."""
        return self.override.level == Level.RELIABLE if self.override else self.score.is_juror

    @property
    def exclusion(self) -> str:
        """Why the work is set aside; empty when it counts."""
        if self.level not in EXCLUDING_LEVELS:
            return ""
        if self.override:
            return Exclusion.ADMIN.value
        # A quiz is the batch's own rule, and holds under every policy.
        if self.score.fails_quiz:
            return Exclusion.FAILED_TESTS.value
        spared = self.policy == Policy.OFF or self.score.audience == Audience.EXPERTS
        return "" if spared else self.level

    def reasons(self, names: Mapping[int, str]) -> list[str]:
        score = self.score
        quiz = (
            f"failed the test questions, with {score.quiz_claims_passed} of {score.quiz_claims} "
            f"claims and {score.quiz_units_passed} of {score.quiz_units} whole units right"
        )
        reasons = [explain(Reason(**why), names) for why in score.reasons]
        return [quiz, *reasons] if score.fails_quiz else reasons

    def paper_reasons(self, names: Mapping[int, str]) -> list[str]:
        return [explain(Reason(**why), names) for why in self.score.paper_reasons]


def overrides_in_force(project: Project) -> Overrides:
    history = Override.objects.filter(member__project=project).select_related("author")
    newest = {(row.member_id, row.audience): row for row in history.order_by("pk")}
    return {key: row for key, row in newest.items() if row.level}


def stored_scores(project: Project) -> QuerySet[Score]:
    """With `level`, the one in force, to sort and filter by."""
    overrides = Override.objects.filter(member=OuterRef("member"), audience=OuterRef("audience"))
    overruled = NullIf(Subquery(overrides.order_by("-pk").values("level")[:1]), Value(""))
    scores = Score.objects.filter(member__project=project).select_related("member__project")
    return scores.annotate(level=Coalesce(overruled, "policy_level", output_field=CharField()))


def verdicts_for(project: Project, scores: Iterable[Score], overrides: Overrides) -> list[Verdict]:
    return [
        Verdict(score, overrides.get((score.member_id, score.audience)), project.policy)
        for score in scores
    ]


def stored_verdicts(project: Project) -> list[Verdict]:
    """By the last refresh's scores, and the overrides that are in force now."""
    scores = Score.objects.filter(member__project=project).order_by("audience", "member")
    return verdicts_for(project, scores, overrides_in_force(project))


@dataclass(frozen=True)
class ExplainedVerdict:
    verdict: Verdict
    name: str
    reasons: list[str]
    paper_reasons: list[str]


def explained(access: Access, scores: Iterable[Score]) -> list[ExplainedVerdict]:
    """In the names by which this account may know people."""
    project = access.project
    names = names_in(project, access.name_field)
    return [
        ExplainedVerdict(v, names[v.score.member_id], v.reasons(names), v.paper_reasons(names))
        for v in verdicts_for(project, scores, overrides_in_force(project))
    ]


def standings_of(verdicts: Iterable[Verdict]) -> Standings:
    standings: dict[int, dict[str, str]] = defaultdict(dict)
    for verdict in verdicts:
        standings[verdict.score.member_id][verdict.score.audience] = verdict.exclusion
    return dict(standings)


def overrule(
    *, member: Member, audience: str, level: str, note: str = "", actor: Actor = COMMAND_LINE
) -> None:
    """Fix the member's level, or with an empty one hand it back to the policy.

    Their access and what counts change at once; labels follow with the next refresh.
    """
    if level and level not in OVERRIDE_LEVELS:
        raise InputError(f"An admin can set the level to {', '.join(OVERRIDE_LEVELS)}.")
    project = member.project
    with changing(project, Subject.OVERRIDES):
        score = member.scores.filter(audience=audience).first()
        if score is None:
            raise InputError(f"{member} has no scored work in the {audience} yet.")
        override = Override.objects.create(
            member=member,
            audience=audience,
            level=level,
            note=note.strip(),
            author=log.account_behind(actor),
        )
        member.refresh_from_db(fields=["vouched_for"])
        others = [name for name in member.vouched_for if name != audience]
        member.vouched_for = [*others, audience] if level == Level.RELIABLE else others
        member.save(update_fields=["vouched_for"])
        detail = f"{level or 'by the policy'} in the {audience}. {override.note}".strip()
        log.record(project, actor, "Set a level", detail, member=member)
        set_standings(standings_of([Verdict(score, override if level else None, project.policy)]))
