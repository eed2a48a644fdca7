"""What there is to tell one person about one project, and whether they have heard it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext

from annotation import world
from annotation.models import Batch, Member
from annotation.serving.eligibility import audiences_open_to
from annotation.serving.leasing import look_for_work
from annotation.serving.reasons import WorkState
from annotation.serving.takers import has_unit_for
from annotation.wording import plural
from labeljury.console.needs.need import Need, Urgency, mark
from labeljury.mail.mailboxes import full_url
from labeljury.models import Mailbox

# Someone who took a unit this recently knows that there is work.
AT_WORK = timedelta(minutes=30)


@dataclass(frozen=True)
class News:
    """There is something to send only if `new` has a mark."""

    known: set[str]  # The marks that they know without this mail. What has ended is forgotten.
    new: set[str]
    subject: str
    template: str
    context: dict[str, Any]
    is_urgent: bool = False


def digest_for(mailbox: Mailbox, needs: Collection[Need], told: set[str]) -> News:
    """The whole list, once any line of it is new."""
    needs = [need for need in needs if need.is_mailed]
    marks = {one for need in needs for one in need.marks}
    lines = [
        {"need": need, "url": full_url(mailbox, need.url), "is_new": not need.marks <= told}
        for need in needs
    ]
    subject = f"{plural(len(needs), 'thing needs', 'things need')} you"
    is_urgent = any(need.urgency == Urgency.STOPPED and need.marks - told for need in needs)
    return News(marks & told, marks - told, subject, "mail/digest.txt", {"lines": lines}, is_urgent)


def news_for(mailbox: Mailbox, member: Member, live: list[Batch], told: set[str]) -> News:
    """It says only that there is a reply or work, so it can give away no test and no level."""
    unread = member.feedback.filter(is_unread=True).values_list("pk", flat=True)
    replies = {mark("reply", pk) for pk in unread} if mailbox.replies else set()
    known_work, new_work = _work(member, live, told) if mailbox.new_work else (set(), set())
    new_replies = replies - told
    slug = member.project.slug
    return News(
        known=(replies & told) | known_work,
        new=new_replies | new_work,
        subject=_subject(has_reply=bool(new_replies), has_work=bool(new_work)),
        template="mail/news.txt",
        context={
            "replies": len(new_replies),
            "messages_url": full_url(mailbox, reverse("own-messages", args=[slug])),
            "has_work": bool(new_work),
            "work_url": full_url(mailbox, reverse("work", args=[slug])),
        },
    )


def _subject(*, has_reply: bool, has_work: bool) -> str:
    if has_reply and has_work:
        return gettext("You have a reply, and there is new work")
    return gettext("You have a reply") if has_reply else gettext("There is new work")


def _work(member: Member, live: list[Batch], told: set[str]) -> tuple[set[str], set[str]]:
    """A batch is news once, and again only if they worked in it until it had nothing for them."""
    taken = member.assignments.filter(unit__batch__in=live).values_list("unit__batch")
    last_taken = dict(taken.annotate(Max("first_shown_at")))
    audiences = audiences_open_to(member, live)
    known, new = set(), set()
    for batch in live:
        work, taken_at = mark("work", batch.pk), last_taken.get(batch.pk)
        is_serving = batch.state == Batch.State.OPEN and batch.can_afford(batch.price)
        if not (is_serving and batch.audience in audiences and has_unit_for(member, batch)):
            if work in told and taken_at is None:
                known.add(work)
        elif work in told or (taken_at and world.now() < taken_at + AT_WORK):
            known.add(work)
        else:
            new.add(work)
    if new and look_for_work(member).state not in (WorkState.WORK, WorkState.CONSENT):
        return known, set()
    return known, new
