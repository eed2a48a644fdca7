"""The job that sends a project's mail. News counts as told only once the server has taken it."""

import smtplib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.core import mail
from django.db.models import Exists, OuterRef, Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from annotation import jobs
from annotation.languages import speaking
from annotation.models import Batch, Job, Project, Role
from annotation.people.own_language import language_of
from labeljury.console.needs.listing import needs_of
from labeljury.console.needs.need import Need, Survey
from labeljury.console.status import MAIL
from labeljury.mail import mailboxes
from labeljury.mail.news import News, digest_for, news_for
from labeljury.models import Mailbox, Told

LOOK_EVERY = timedelta(seconds=20)
RETRY_AFTER_FAILURE = timedelta(minutes=1)
# Between two mails to one person about one project, and after a refusal of their address.
REST = timedelta(hours=1)
# Before a digest that says that work has stopped.
SHORT_REST = timedelta(minutes=5)


class MailServerError(Exception):
    """Its message is for every admin of the project, so it names no address."""


def queue_due_mail() -> None:
    """For the sweep. The job looks for news, since that takes longer than a sweep should."""
    mailboxes.forget_doubtful_addresses()
    if not settings.SENDS_MAIL:
        return
    now = timezone.now()
    theirs = Job.objects.filter(project=OuterRef("pk"), kind=MAIL)
    failed = Q(state=Job.State.FAILED)
    recent = Q(finished_at=None) | Q(finished_at__gt=now - LOOK_EVERY)
    recent |= failed & Q(finished_at__gt=now - RETRY_AFTER_FAILURE)
    # A failure stays on the Status page until a job goes well, even if its reader has gone.
    is_wanted = Exists(Mailbox.objects.in_project(OuterRef("pk"))) | Exists(theirs.filter(failed))
    due = Project.objects.filter(is_wanted, ~Exists(theirs.filter(recent)), archived_at=None)
    for project in due:
        jobs.enqueue(project=project, kind=MAIL)


def send_mail(job: Job, report: jobs.ReportProgress) -> None:
    if not settings.SENDS_MAIL or job.project.archived_at:
        return
    readers = Mailbox.objects.in_project(job.project.pk).select_related("account")
    readers = readers.exclude(refused_at__gt=timezone.now() - REST)
    with _mail_server() as connection:
        post = _Post(job.project, connection)
        for mailbox in readers.order_by("pk"):
            if mailbox.confirmed_at:
                post.tell(mailbox)
            elif mailbox.awaits_link and mailboxes.home_project(mailbox.account) == job.project:
                post.send_link(mailbox)


@contextmanager
def _mail_server() -> Iterator[Any]:
    """It is opened only for the first mail."""
    connection = mail.get_connection()
    try:
        yield connection
    except smtplib.SMTPAuthenticationError as error:
        raise MailServerError(
            "The mail server does not accept the user and password in LABELJURY_EMAIL_URL."
        ) from error
    except OSError as error:
        raise MailServerError(
            f"The mail server in LABELJURY_EMAIL_URL could not be used: {error}"
        ) from error
    finally:
        with suppress(OSError):
            connection.close()


class _Post:
    def __init__(self, project: Project, connection: Any) -> None:
        self._project, self._connection = project, connection

    def send_link(self, mailbox: Mailbox) -> None:
        context = {
            "url": mailboxes.link_for(mailbox, mailboxes.CONFIRM),
            "days": mailboxes.CONFIRM_WITHIN.days,
        }
        with speaking(language_of(mailbox.account)):
            subject = gettext("Confirm your address for labeljury")
            is_sent = self._send(mailbox, subject, "mail/confirm.txt", context)
        if is_sent:
            Mailbox.objects.filter(key=mailbox.key).update(awaits_link=False)

    def tell(self, mailbox: Mailbox) -> None:
        told, _ = Told.objects.get_or_create(mailbox=mailbox, project=self._project)
        member = self._project.members.filter(account=mailbox.account).first()
        if mailbox.account.is_site_admin or (member and member.role == Role.ADMIN):
            if mailbox.digest:
                self._send_news(mailbox, told, digest_for(mailbox, self._needs, set(told.marks)))
        elif member:
            with speaking(self._project.task.language):
                news = news_for(mailbox, member, self._live_batches, set(told.marks))
                self._send_news(mailbox, told, news)

    def _send_news(self, mailbox: Mailbox, told: Told, news: News) -> None:
        row = Told.objects.filter(pk=told.pk)
        if news.known != set(told.marks):
            row.update(marks=sorted(news.known))
        rest = SHORT_REST if news.is_urgent else REST
        has_rested = told.mailed_at is None or told.mailed_at + rest <= timezone.now()
        subject = f"{self._project.title}: {news.subject}"
        if news.new and has_rested and self._send(mailbox, subject, news.template, news.context):
            row.update(marks=sorted(news.known | news.new), mailed_at=timezone.now())

    @cached_property
    def _needs(self) -> list[Need]:
        return needs_of(Survey(self._project))

    @cached_property
    def _live_batches(self) -> list[Batch]:
        return list(self._project.batches.filter(state__in=Batch.LIVE))

    def _send(
        self, mailbox: Mailbox, subject: str, template: str, context: Mapping[str, object]
    ) -> bool:
        """Say whether the server took it. One address that it refuses holds up no other."""
        stop_url = mailboxes.link_for(mailbox, mailboxes.STOP)
        shared = {
            "project": self._project,
            "account": mailbox.account,
            "choices_url": mailboxes.full_url(mailbox, reverse("mail")),
            "stop_url": stop_url,
        }
        message = mail.EmailMessage(
            # A title is a user's text, and a line break in it would begin another header.
            subject=" ".join(subject.split()),
            body=render_to_string(template, {**shared, **context}),
            to=[mailbox.address],
            headers={"List-Unsubscribe": f"<{stop_url}>", "Auto-Submitted": "auto-generated"},
            connection=self._connection,
        )
        self._connection.open()
        refused_at = None
        try:
            message.send()
        except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError):
            refused_at = timezone.now()
        if refused_at != mailbox.refused_at:
            Mailbox.objects.filter(key=mailbox.key).update(refused_at=refused_at)
        return refused_at is None
