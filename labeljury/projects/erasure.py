"""Erases who a member is. What they did, and what they were paid, stays under their pseudonym."""

import secrets

from django.db.models import Q

from annotation import log, world
from annotation.currencies import exactly
from annotation.db.transactions import changing, despite_archive, locked
from annotation.errors import InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Address, Member, Subject, Upload
from annotation.people.accounts import lock_account
from annotation.people.households import households_used
from annotation.people.lent_secrets import withdraw_lent_secrets
from annotation.people.members import runs_project
from annotation.serving.work_queue import forget_bookmarks
from labeljury.models import Mailbox, Told
from quality.channel import membership
from quality.models import Payee, Score, Separation
from quality.pay.ledger import balance_of, entries_of
from quality.pay.payouts import erase_from_payouts
from quality.pay.platforms import participants_of
from quality.scoring.verdicts import EXCLUDING_LEVELS, overrides_in_force, overrule
from quality.stats.shared_addresses import household_sharers


def debt_to(member: Member) -> str:
    """What has yet to reach them and where to send it, in words, which erasure would take away."""
    unsent = member.payout_lines.filter(payout__awaits_download=True, payout__cancelled_at=None)
    in_payouts = sum(line.amount for line in unsent)
    owed = balance_of(entries_of(member.project, member)).owed + in_payouts
    if owed <= 0 or member.is_simulated:
        return ""
    currency = member.project.currency
    debt = f"{member} is still owed {exactly(owed, currency):,} {currency}"
    if in_payouts:
        debt += ", counting a payout whose file nobody has downloaded"
    if payee := Payee.objects.filter(member=member).first():
        return f"{debt}. Their PayPal address is {payee.paypal}."
    _, participant = participants_of(member.project).get(member.pk, (None, ""))
    return f"{debt}. Their Prolific id is {participant}." if participant else f"{debt}."


@despite_archive()
def erase_member(*, member: Member, actor: Actor = COMMAND_LINE) -> None:
    """It cannot be undone. Erasing again changes nothing."""
    project = member.project
    with changing(project, Subject.ADDRESSES):
        if member.account:
            lock_account(member.account)
        member.refresh_from_db(from_queryset=locked(Member.objects.all()))
        if member.erased_at:
            return
        account = member.account
        if account == actor:
            raise InputError("You cannot erase your own membership. Ask another admin.")
        if runs_project(member):
            withdraw_lent_secrets(admin=member, actor=actor)
        _keep_convictions(member, actor)
        membership.remove(project=project, members=[member], reason="Erased.", actor=actor)
        Address.objects.filter(judgment__member=member).delete()
        Payee.objects.filter(member=member).delete()
        erase_from_payouts(member)
        member.households.all().delete()
        Separation.objects.filter(Q(one=member) | Q(other=member)).delete()
        forget_bookmarks(Q(batch__project=project))
        _clear_upload_reports(member)
        member.feedback.all().delete()
        member.study_sessions.update(participant="", submission="")
        # Admins' notes about a person tend to name them.
        member.overrides.update(note="")
        member.channel_events.filter(automatic=False).update(reason="")
        member.ledger.update(note="")
        member.log.update(detail="")
        if account:
            # The entry of their own joining would tie the pseudonym to an account that lives on.
            member.log.filter(actor=account).delete()
            Told.objects.filter(mailbox__account=account, project=project).delete()
        member.erased_name = Member.digest_of_name(member.name)
        member.name, member.account = member.pseudonym, None
        member.is_active, member.awaits_link, member.erased_at = False, False, world.now()
        member.save()
        if account and not account.is_site_admin and not account.memberships.exists():
            close_account(account)
        log.record(project, actor, "Erased a member", member=member)


def _keep_convictions(member: Member, actor: Actor) -> None:
    """Work set aside over a shared address would otherwise count again once the address is gone."""
    project = member.project
    overruled = overrides_in_force(project)
    sharers = household_sharers(households_used(project)).get(member.pk, [])
    scores = Score.objects.filter(member__in=[member.pk, *sharers], shared_ip=True)
    for score in scores.select_related("member").order_by("member", "audience"):
        one, audience = score.member, score.audience
        is_convicted = audience in one.set_aside and score.policy_level in EXCLUDING_LEVELS
        if is_convicted and (one.pk, audience) not in overruled:
            note = "Kept as it was when someone at their address was erased."
            overrule(
                member=one, audience=audience, level=score.policy_level, note=note, actor=actor
            )


def _clear_upload_reports(member: Member) -> None:
    for upload in member.project.uploads.filter(kind=Upload.Kind.VOTES):
        upload.warnings = [line for line in upload.warnings if member.name not in line]
        upload.faults = [line for line in upload.faults if member.name not in line]
        upload.first_rows = [row for row in upload.first_rows if member.name not in row]
        upload.save(update_fields=["warnings", "faults", "first_rows"])


def close_account(account: Account) -> None:
    # The row stays, because the log and other records may cite it as their author.
    account.tokens.all().delete()
    account.links.all().delete()
    Mailbox.objects.filter(account=account).delete()
    account.username, account.is_active = f"erased-{secrets.token_hex(6)}", False
    account.last_login, account.lent_passwords = None, []
    account.set_unusable_password()
    account.save()
