"""Brings the states of a study's submissions from Prolific, and stops those who go unpaid."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from decimal import Decimal

from django.db.models import Max, Q

from annotation import log, world
from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.transactions import changing, despite_archive
from annotation.models import Study, StudySession, Subject
from annotation.prolific import connection
from annotation.prolific.client import Client, NotFoundError, ProlificError, Submission
from annotation.prolific.endings import Outcome, end_session
from annotation.prolific.facts import fetch_facts, id_on_prolific
from annotation.prolific.rewards import worth_of

WHILE_AT_WORK, AFTERWARDS = timedelta(minutes=1), timedelta(hours=1)
# Prolific times every submission out within a day.
LONGEST_SESSION = timedelta(days=1)
LONG_OVER = timedelta(days=30)


@despite_archive()
def check_study(study: Study) -> None:
    """One background check. Whatever it has learnt is kept, also if it then fails."""
    with changing(study.project):
        study.refresh_from_db()
        if not study.prolific_id and not study.sessions.filter(is_verified=True).exists():
            # There is nothing to ask about until someone is let in.
            Study.objects.filter(pk=study.pk).update(check_due_at=None)
            return
        connection.begin_check(study, is_last_try=_is_long_over(study))
    found: dict[int, Submission] = {}
    try:
        with connection.calling(study.project) as client:
            try:
                waiting = _fetch_submissions(client, study, found)
            finally:
                note_statuses(study, found)
            _take_facts(client, study)
    except ProlificError as error:
        connection.note_failure(study, error)
    else:
        # Under the lock that lets participants in, so that it misses none who has just begun.
        with changing(study.project):
            never_began = waiting - set(study.sessions.values_list("submission", flat=True))
            Study.objects.filter(pk=study.pk).update(never_began=len(never_began))
            connection.end_check(study, next_at=_next_check(study))


def _fetch_submissions(client: Client, study: Study, found: dict[int, Submission]) -> set[str]:
    """Fill `found`, by session, and return the ids of the listed submissions that await review.

    One thing that Prolific does not show hides no other.
    """
    sessions = list(study.sessions.exclude(submission="").order_by("-pk"))
    unseen: dict[str, NotFoundError] = {}
    listed: dict[str, Submission] = {}
    for source in sorted({study.prolific_id, *(one.prolific_study for one in sessions)} - {""}):
        try:
            listed |= client.submissions(source)
        except NotFoundError as error:
            unseen[source] = error
    for one in sessions:
        submission = listed.get(one.submission)
        if submission and submission.participant == one.participant:
            found[one.pk] = submission
    for one in sessions:
        is_hidden = (one.prolific_study or study.prolific_id) in unseen
        if one.is_verified and one.pk not in found and not is_hidden:
            try:
                found[one.pk] = client.submission(one.submission)
            except NotFoundError as error:
                unseen[one.submission] = error
    if unseen:
        raise next(iter(unseen.values()))
    return {key for key, one in listed.items() if one.status == StudySession.Status.AWAITING_REVIEW}


@despite_archive()
def note_statuses(study: Study, found: Mapping[int, Submission]) -> None:
    """`found` is by session. Hold no lock."""
    if _changed(study, found):
        with changing(study.project):
            changed = _changed(study, found)
            update_columns([session for session, _ in changed], ["status", "prolific_study"])
            if any(worth_of(session) != before for session, before in changed):
                revise(study.project_id, Subject.STUDIES)
    # Each in a transaction of its own, since a member's lock must come before any unit's.
    for session in study.sessions.filter(outcome="", status__in=StudySession.STOPPING):
        end_session(session, Outcome.STOPPED)


def _changed(study: Study, found: Mapping[int, Submission]) -> list[tuple[StudySession, Decimal]]:
    """The sessions that have news, unsaved, each with what it was worth before."""
    changed: list[tuple[StudySession, Decimal]] = []
    for ids in in_chunks(list(found)):
        for session in study.sessions.filter(pk__in=ids).select_related("member"):
            submission, worth = found[session.pk], worth_of(session)
            news = (submission.status or session.status, session.prolific_study or submission.study)
            if news != (session.status, session.prolific_study):
                session.status, session.prolific_study = news
                changed.append((session, worth))
    return changed


def _take_facts(client: Client, study: Study) -> None:
    if not (prolific_id := id_on_prolific(study)):
        return
    facts = fetch_facts(client, study, prolific_id, anew=False)
    with changing(study.project):
        study.refresh_from_db()
        news = {name: value for name, value in facts.items() if getattr(study, name) != value}
        if not news or id_on_prolific(study) != prolific_id:
            return
        Study.objects.filter(pk=study.pk).update(**news)
        if news.keys() - {"workspace"}:
            revise(study.project_id, Subject.STUDIES)
        if "currency" in news:
            detail = f"{study}: {news['currency']}"
            log.record(
                study.project, log.AUTOMATIC, "Took a study's currency from Prolific", detail
            )


def watch(study: Study) -> None:
    """Check soon, unless backing off. The caller holds the project's lock."""
    soon = world.now() + WHILE_AT_WORK
    is_later = Q(check_due_at=None) | Q(check_due_at__gt=soon, failed_checks=0)
    Study.objects.filter(is_later, pk=study.pk).update(check_due_at=soon)


def _next_check(study: Study) -> datetime | None:
    now = world.now()
    unfinished = Q(outcome="") | Q(status__in=StudySession.UNDER_WAY)
    if study.sessions.filter(unfinished, started_at__gt=now - LONGEST_SESSION).exists():
        return now + WHILE_AT_WORK
    return None if _is_long_over(study) else now + AFTERWARDS


def _is_long_over(study: Study) -> bool:
    newest = study.sessions.aggregate(at=Max("started_at"))["at"] or study.created_at
    return bool(newest < world.now() - LONG_OVER)
