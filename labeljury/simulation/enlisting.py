"""Makes simulated annotators members of a project, and keeps them away from real work."""

from collections.abc import Mapping

from annotation import log
from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.models import Member, Project, Role
from annotation.people.consent import accept_consent
from annotation.wording import plural
from labeljury.simulation.annotator import Kind

SIMULATED = Member.Origin.SIMULATED


def enlist(*, project: Project, accounts: Mapping[str, Kind]) -> dict[str, Member]:
    """Both are by name. Those who took part in an earlier run carry on as themselves."""
    with changing(project):
        if project.judgments.exclude(member__origin=SIMULATED).exists():
            raise InputError(
                f"{project} has real judgments, which simulated ones would spoil. "
                "Simulate in a new project."
            )
        members = {member.name: member for member in project.members.all()}
        new = [name for name in accounts if name not in members]
        for name in new:
            role = Role.EXPERT if accounts[name] == Kind.EXPERT else Role.ANNOTATOR
            members[name] = project.members.create(name=name, role=role, origin=SIMULATED)
        if new:
            added = plural(len(new), "simulated member")
            log.record(project, log.COMMAND_LINE, "Added a simulated crowd", added)
        for member in (members[name] for name in accounts):
            if member.origin != SIMULATED:
                raise InputError(f"{project} has a real member named {member}. Use a new project.")
            if member.owes_consent:
                accept_consent(member=member, version=project.consent_version)
    return {name: members[name] for name in accounts}
