"""Knows who shares an address or a payee, also once the addresses themselves are gone."""

import hashlib
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from annotation.models import Address, Household, Member, Project, Role, StudySession
from annotation.people.addresses import household, is_within, parse_address, parse_networks

Cause = Household.Cause


def household_digest(project: Project, address: str) -> str:
    """Keyed with the secret key, and different in each project. Empty if it is no address."""
    parsed = parse_address(address)
    if parsed is None:
        return ""
    salt = f"household {project.slug}"
    return salted_hmac(salt, household(parsed), algorithm="sha256").hexdigest()[:32]


def participant_digest(project: Project, participant: str) -> str:
    """The members behind one Prolific id are a household too, since one person has one vote."""
    salt = f"participant {project.slug}"
    return salted_hmac(salt, participant, algorithm="sha256").hexdigest()[:32]


def payee_digest(project_id: int, paypal: str) -> str:
    """Alike for spellings that reach one mailbox. It has no key, since migrations compute it."""
    name, _, domain = paypal.casefold().rpartition("@")
    name = name.partition("+")[0]
    is_gmail = domain in ("gmail.com", "googlemail.com")
    mailbox = f"{name.replace('.', '')}@gmail.com" if is_gmail else f"{name}@{domain}"
    return hashlib.sha256(f"payee {project_id} {mailbox}".encode()).hexdigest()[:32]


def is_exempt(project: Project, address: str) -> bool:
    parsed = parse_address(address)
    return parsed is None or is_within(parsed, parse_networks(project.exempt_networks))


def households_used(project: Project) -> set[tuple[int, str]]:
    """Members with the digest of each place that they judged from; empty where it is exempt."""
    stored = Address.objects.filter(judgment__project=project)
    uses = list(stored.values_list("judgment__member", "address", "is_hashed").distinct())
    in_clear = {address for _, address, is_hashed in uses if not is_hashed}
    digests = {address: household_digest(project, address) for address in in_clear}
    # So that an exemption also reaches the hashes of an address that is still in use.
    exempt = {digests[address] for address in in_clear if is_exempt(project, address)}
    used = set()
    for member, address, is_hashed in uses:
        digest = address if is_hashed else digests[address]
        used.add((member, "" if digest in exempt else digest))
    return used


def household_of(project: Project, address: str | None) -> str:
    """The digest under which the address can be shared; empty if it cannot."""
    return "" if not address or is_exempt(project, address) else household_digest(project, address)


def payees_used(project: Project) -> set[tuple[int, str]]:
    """Members with the digest of each PayPal address that they have ever given."""
    return set(project.households.filter(cause=Cause.PAYEE).values_list("member", "digest"))


def join_household(*, member: Member, digest: str, cause: Cause = Cause.ADDRESS) -> None:
    use = Household(project_id=member.project_id, member=member, digest=digest, cause=cause)
    Household.objects.bulk_create([use], ignore_conflicts=True)


def rebuild_households(project: Project) -> None:
    """For when the exempt networks change, which a digest cannot be checked against."""
    project.households.filter(cause=Cause.ADDRESS).delete()
    sessions = StudySession.objects.filter(study__project=project).exclude(participant="")
    of_participants = {
        (member, participant_digest(project, participant))
        for member, participant in sessions.values_list("member", "participant")
    }
    Household.objects.bulk_create(
        (
            Household(project=project, member_id=member, digest=digest)
            for member, digest in households_used(project) | of_participants
            if digest
        ),
        ignore_conflicts=True,
    )


def sharers(member: int) -> QuerySet[Household, Any]:
    """The ids of those who share a household with the member. A digest belongs to one project."""
    return _others_in(Household.objects.filter(member=member), member)


def housemates(member: int) -> QuerySet[Household, Any]:
    """The ids of the `sharers` whose units the member must not get.

    Policies other than `calibrated` convict two accounts on one address, or leave them be. Experts
    are kept from nobody, since they are chosen by name and often share an office.
    """
    keeps_apart = (
        Q(cause=Cause.PAYEE)
        | Q(project__policy="calibrated")
        | Q(member__origin=Member.Origin.PROLIFIC)
    )
    theirs = Household.objects.filter(keeps_apart, member=member).exclude(member__role=Role.EXPERT)
    return _others_in(theirs, member)


def _others_in(households: QuerySet[Household], member: int) -> QuerySet[Household, Any]:
    return (
        Household.objects.filter(digest__in=households.values("digest"))
        .exclude(member=member)
        .values_list("member", flat=True)
    )
