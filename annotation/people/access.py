"""Who may reach what, for pages and API alike. What is forbidden answers like what is missing.

What a request may reach also says whom it is for, so letting an annotator in sets its language.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.db.prepared import prepared
from annotation.languages import speak
from annotation.models import Account, Assignment, Audio, Member, Project, Question, Role, Upload


class Right(StrEnum):
    VISIT = "visit"
    BELONG = "belong"  # What needs a membership of one's own, which a site admin may lack.
    COLLECT = "collect"  # One's own pay, which is still owed to someone who was removed.
    RULE = "rule"
    READ = "read"
    MANAGE = "manage"


RIGHTS = {
    Role.ANNOTATOR: {Right.VISIT},
    Role.EXPERT: {Right.VISIT, Right.RULE},
    Role.RESEARCHER: {Right.VISIT, Right.READ},
    Role.ADMIN: {Right.VISIT, Right.RULE, Right.READ, Right.MANAGE},
}


@dataclass(frozen=True)
class Access:
    """One account's standing in one project."""

    account: Account
    project: Project
    membership: Member | None

    @property
    def role(self) -> Role:
        return Role.ADMIN if self.account.is_site_admin else Role(self.member.role)

    @property
    def member(self) -> Member:
        if self.membership is None:
            raise Http404
        return self.membership

    @property
    def belongs(self) -> bool:
        return self.membership is not None and self.membership.is_active

    @cached_property
    def rights(self) -> set[Right]:
        rights = {Right.COLLECT} if self.membership else set()
        if self.belongs:
            rights.add(Right.BELONG)
        if self.belongs or self.account.is_site_admin:
            rights |= RIGHTS[self.role]
        return rights

    @property
    def manages(self) -> bool:
        return Right.MANAGE in self.rights

    @property
    def annotates(self) -> bool:
        return self.belongs and self.member.role in (Role.ANNOTATOR, Role.EXPERT)

    @property
    def name_field(self) -> str:
        """The `Member` field by which this account knows people. Only admins learn names."""
        return "name" if self.manages else "pseudonym"

    def name_of(self, member: Member) -> str:
        return str(getattr(member, self.name_field))


def account_of(request: HttpRequest) -> Account:
    """The signed-in account, in a view that requires one."""
    assert isinstance(request.user, Account)
    return request.user


def open_memberships(account: Account) -> QuerySet[Member]:
    return account.memberships.filter(is_active=True, awaits_link=False)


def visible_projects(account: Account) -> QuerySet[Project]:
    if account.is_site_admin:
        return Project.objects.all()
    return Project.objects.filter(members__in=open_memberships(account))


def former_projects(account: Account) -> QuerySet[Project]:
    """Those that the account was removed from, where it can still see its pay."""
    ended = account.memberships.filter(is_active=False, awaits_link=False)
    return Project.objects.filter(members__in=ended)


def administered_projects(account: Account) -> QuerySet[Project]:
    if account.is_site_admin:
        return Project.objects.all()
    return Project.objects.filter(members__in=open_memberships(account).filter(role=Role.ADMIN))


def may_create_projects(account: Account) -> bool:
    return account.is_site_admin or administered_projects(account).exists()


def may_reset_password(admin: Account, account: Account) -> bool:
    """A reset link opens the whole account, so it must lead nowhere that the admin cannot go."""
    if admin.is_site_admin:
        return True
    elsewhere = account.memberships.exclude(project__in=administered_projects(admin))
    return not account.is_site_admin and not elsewhere.exists()


def access_project(account: Account, slug: str, right: Right) -> Access:
    if member := next(iter(_memberships(account=account.pk, slug=slug)), None):
        access = Access(account, member.project, member)
    elif account.is_site_admin:
        access = Access(account, get_object_or_404(Project, slug=slug), None)
    else:
        raise Http404
    if right not in access.rights:
        raise Http404
    if right in (Right.BELONG, Right.COLLECT) or (
        right == Right.VISIT and Right.READ not in access.rights
    ):
        speak(access.project.task.language)
    return access


@prepared
def _memberships(*, account: int, slug: str) -> QuerySet[Member]:
    members = Member.objects.select_related("project")
    return members.filter(account=account, project__slug=slug, awaits_link=False)


def access_member(access: Access, pseudonym: str) -> Member:
    return get_object_or_404(access.project.members, pseudonym=pseudonym)


def access_assignment(account: Account, public_id: UUID) -> Assignment:
    if found := _assignments(account=account.pk, public_id=public_id):
        speak(found[0].member.project.task.language)
        return found[0]
    raise Http404


@prepared
def _assignments(*, account: int, public_id: UUID) -> QuerySet[Assignment]:
    questions = Question.objects.filter(unit=OuterRef("unit")).values("unit")
    count = Subquery(questions.annotate(count=Count("pk")).values("count"))
    return (
        Assignment.objects.select_related("member__project", "unit__batch")
        .filter(member__account=account, public_id=public_id)
        .filter(member__is_active=True, member__awaits_link=False)
        # It fills the cached property, which saves a submission one statement.
        .annotate(question_count=count)  # type: ignore[no-redef]
    )


def access_audio(account: Account, slug: str, digest: str) -> Audio:
    project = access_project(account, slug, Right.VISIT).project
    recordings = Audio.objects.filter(speeches__project=project)
    return get_object_or_404(recordings.distinct(), digest=digest)


def upload_kinds(access: Access) -> list[Upload.Kind]:
    """A researcher may load a model's answers, which never vote, and nothing else."""
    return list(Upload.Kind) if access.manages else [Upload.Kind.REFERENCE]


def visible_uploads(access: Access) -> QuerySet[Upload]:
    return access.project.uploads.filter(kind__in=upload_kinds(access))
