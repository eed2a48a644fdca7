"""Lets a participant in from a study's link.

Anyone can write any participant's id into a link. So unless Prolific confirms it, a session gets
a member of its own, and leads to nothing that the same id did before.
"""

import re
import secrets
from dataclasses import astuple, dataclass

from django.contrib.auth.hashers import make_password
from django.utils.translation import gettext, gettext_noop

from annotation.db.transactions import changing, despite_archive, locked
from annotation.errors import ConflictError, InputError
from annotation.models import Account, Member, Project, Study, StudySession
from annotation.models.studies import ID_PATTERN
from annotation.people.consent import accept_consent
from annotation.people.households import join_household, participant_digest
from annotation.prolific import connection, submissions
from annotation.prolific.client import Client, NotFoundError, ProlificError, Submission
from annotation.prolific.endings import Outcome, current_session, end_session

NOT_YOURS = gettext_noop(
    "This link does not match a submission on Prolific. Open the study from there again."
)
HEXADECIMAL_ID = re.compile(r"[0-9A-Fa-f]{24}")


class UnavailableError(InputError):
    """Prolific could not say, or could not be asked. Nobody is let in unchecked."""

    def __init__(self) -> None:
        super().__init__(
            gettext(
                "We could not check your link with Prolific. Try again in a minute. If this goes "
                "on, send the researcher a message on Prolific."
            )
        )


@dataclass(frozen=True)
class Link:
    """The ids in a study's link, which nothing signs."""

    participant: str
    study: str
    submission: str

    def __post_init__(self) -> None:
        if not all(re.match(ID_PATTERN, one) for one in astuple(self)):
            raise InputError(
                gettext(
                    "This link lacks your Prolific ids (PROLIFIC_PID, STUDY_ID and SESSION_ID). "
                    "Open the study from Prolific."
                )
            )


def as_stored(study: Study, link: Link) -> Link:
    """Version 0.1.0 took only hexadecimal ids, and stored them in lower case."""
    ids = astuple(link)
    if not all(map(HEXADECIMAL_ID.fullmatch, ids)):
        return link
    lowered = Link(*(one.lower() for one in ids))
    spellings = study.sessions.filter(submission__in=[link.submission, lowered.submission])
    stored = set(spellings.values_list("submission", "participant"))
    return lowered if stored == {(lowered.submission, lowered.participant)} else link


def check_link(study: Study, link: Link) -> StudySession | None:
    """Refuse what needs no word from Prolific, and return the session that the link began."""
    if study.prolific_id and link.study != study.prolific_id:
        raise InputError(gettext(NOT_YOURS))
    session = study.sessions.filter(submission=link.submission).select_related("member").first()
    if session and session.participant != link.participant:
        raise InputError(gettext(NOT_YOURS))
    if session is None and (study.project.archived_at or not study.is_open):
        raise ConflictError(
            gettext("This study takes no more participants. Please return it on Prolific.")
        )
    return session


@despite_archive()
def admit(*, study: Study, link: Link, consent_version: int) -> Member:
    """Begin the link's session or resume it, with consent given. Returns whom to sign in."""
    session = check_link(study, link)
    token, why_lost = connection.token_state(study.project)
    checks_links = bool(token or why_lost)
    if not (checks_links or session or study.allows_unverified):
        raise UnavailableError
    submission = None
    try:
        if why_lost:
            raise UnavailableError
        # Before the lock, which must not wait on another server.
        submission = _confirm(study, link) if token else None
    except UnavailableError:
        # Prolific confirmed these ids once, and all that is left to get is the code.
        if not (session and session.is_verified and _is_over(session)):
            raise
    if session and submission:
        submissions.note_statuses(study, {session.pk: submission})
    with changing(study.project):
        if session := check_link(study, link):
            member = _resume(session, checks_links=checks_links)
        else:
            member = _begin(study, link, submission)
        if not member.is_active or member.account is None or not member.account.is_active:
            raise ConflictError(
                gettext("You cannot take part in this study. Please return it on Prolific.")
            )
        accept_consent(member=member, version=consent_version)
        if submission:
            submissions.watch(study)
    return member


def _is_over(session: StudySession) -> bool:
    return bool(session.outcome) or session.member.has_used_up_units


def _confirm(study: Study, link: Link) -> Submission:
    try:
        with connection.calling(study.project) as client:
            submission = _submission_of(client, link)
    except ProlificError as error:
        connection.note_failure(study, error)
        raise UnavailableError from error
    if not (
        submission
        and submission.participant == link.participant
        and link.study in (submission.study, submission.parent_study)
    ):
        raise InputError(gettext(NOT_YOURS))
    connection.note_success(study)
    return submission


def _submission_of(client: Client, link: Link) -> Submission | None:
    """None if it is made up. A 404 means that only where the token can see the study."""
    try:
        return client.submission(link.submission)
    except NotFoundError:
        client.study(link.study)
        return None


def _resume(session: StudySession, *, checks_links: bool) -> Member:
    if session != current_session(session.member):
        raise ConflictError(gettext("You have begun another study of ours since. Use its link."))
    if session.is_verified and not checks_links and session.member.study_sessions.count() > 1:
        # The token is gone, and this member has earlier earnings and messages.
        raise ConflictError(
            gettext("We can no longer check this link. Send the researcher a message.")
        )
    return session.member


def _begin(study: Study, link: Link, submission: Submission | None) -> Member:
    """`submission` is what Prolific says, if it was asked."""
    if submission and submission.status not in StudySession.UNDER_WAY:
        raise ConflictError(
            gettext("Prolific says that this submission is over. Its page there says why.")
        )
    earlier = StudySession.objects.filter(
        study__project=study.project, participant=link.participant
    )
    if not submission and earlier.filter(study=study).exists():
        raise ConflictError(
            gettext("You have already begun this study. Use the link that you began with.")
        )
    known = earlier.filter(is_verified=True).order_by("pk").last() if submission else None
    if known:
        end_session(known, Outcome.LEFT)
        member = locked(Member.objects.all()).get(pk=known.member_id)
    else:
        member = _new_member(study.project)
        join_household(member=member, digest=participant_digest(study.project, link.participant))
    member.units_left = study.units
    member.save(update_fields=["units_left"])
    study.sessions.create(
        member=member,
        participant=link.participant,
        submission=link.submission,
        is_verified=submission is not None,
        prolific_study=submission.study if submission else "",
        status=submission.status if submission else "",
        units=study.units,
    )
    return member


def _new_member(project: Project) -> Member:
    name = f"prolific-{secrets.token_hex(6)}"
    account = Account.objects.create(username=name, password=make_password(None))
    return project.members.create(account=account, name=name, origin=Member.Origin.PROLIFIC)
