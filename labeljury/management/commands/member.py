from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotation.errors import ConflictError
from annotation.models import Account, Member, Project, Role
from annotation.people.accounts import LINK_LIFETIME
from annotation.people.members import (
    ExistingAccountError,
    add_members,
    change_member,
    find_members,
    member_token,
    needs_link,
    password_link,
)
from labeljury.management.base import ProductCommand, site_url
from labeljury.projects.erasure import debt_to, erase_member
from labeljury.projects.lifecycle import find_project
from quality.channel import membership


class Command(ProductCommand):
    help = "Add members, and give them sign-in links, tokens or channel access."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add members, and print a sign-in link for each")
        link = actions.add_parser("link", help="print a new link that sets a member's password")
        joining = actions.add_parser("channel", help="let annotators take channel batches")
        erase = actions.add_parser("erase", help="remove names and addresses for good; work stays")
        for action in (add, link, joining, erase):
            action.add_argument("slug", metavar="SLUG")
            action.add_argument("names", metavar="NAME", nargs="+")
        add.add_argument(
            "--role",
            choices=Role.values,
            help="default: annotator; it changes the role of a member",
        )
        add.add_argument(
            "--existing",
            action="store_true",
            help="names that are taken on this server mean the people who have those accounts",
        )
        add.add_argument("--token", action="store_true", help="print API tokens instead of links")
        joining.add_argument("--remove", action="store_true", help="take them out of the channel")

    def handle(self, *, action: str, slug: str, names: list[str], **options: Any) -> None:
        project = find_project(slug)
        if action == "add":
            self._add(project, names, options["role"], options["existing"], options["token"])
            if options["role"] or options["existing"]:
                self._note_shut_out(project)
            return
        members = find_members(project=project, names=names)
        if action == "link":
            self._print_links(members)
        elif action == "erase":
            for member in members:
                debt = debt_to(member)
                erase_member(member=member)
                self.stdout.write(f"Erased. Their work and pay stay under the pseudonym {member}.")
                if debt:
                    self.warn([f"{debt} Keep this line: labeljury can no longer reach them."])
        else:
            (membership.remove if options["remove"] else membership.promote)(
                project=project, members=members
            )
            size = project.members.in_channel().count()
            self.stdout.write(f"Members of the channel: {size}.")

    def _add(
        self, project: Project, names: list[str], role: str | None, existing: bool, token: bool
    ) -> None:
        with transaction.atomic():
            changes = _change_roles(project, names, role) if role else []
            try:
                members = add_members(project=project, names=names, role=role, existing=existing)
            except ExistingAccountError as error:
                raise ConflictError(
                    f"{error}\nNobody was added. If you mean the same people, add --existing. "
                    "Otherwise choose other names."
                ) from None
            tokens = {member: member_token(member=member) for member in members if token}
        for change in changes:
            self.note(change)
        for member in members:
            if token:
                self.stdout.write(f"{member} {tokens[member]}")
            elif not needs_link(member):
                self.note(f"{member} already has a password, and signs in with it.")
        if not token:
            self._print_links([member for member in members if needs_link(member)])

    def _note_shut_out(self, project: Project) -> None:
        waiting = project.members.filter(awaits_link=True).order_by("name")
        if names := " ".join(waiting.values_list("name", flat=True)):
            self.note(
                f"An admin outside {project} may know the passwords of these members, so it is "
                f"closed to each until they use a link from `labeljury member link`: {names}"
            )

    def _print_links(self, members: list[Member]) -> None:
        for member in members:
            self.stdout.write(f"{member} {site_url()}{password_link(member=member)}")
        if members:
            self.note(f"Send each person their link. It works once, for {LINK_LIFETIME.days} days.")


def _change_roles(project: Project, names: list[str], role: str) -> list[str]:
    """For those who are members already. Returns a sentence for each change."""
    accounts = [account for name in names if (account := Account.objects.named(name))]
    changes = []
    for member in project.members.filter(account__in=accounts, is_active=True).exclude(role=role):
        changes.append(f"The role of {member} was {member.role}, and is now {role}.")
        change_member(member=member, role=role)
    return changes
