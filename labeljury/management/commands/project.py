from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import InputError
from annotation.models import Project
from annotation.tables import read_text
from annotation.task.definition import Task
from annotation.task.files import as_toml, read_task
from annotation.task.language_codes import about_translation
from annotation.task.shipped import CLAIMS, SHIPPED
from annotation.texts import GUIDELINES, guidelines_of
from annotation.wording import on_one_line
from labeljury.management.base import ProductCommand, add_encoding_option, key_value
from labeljury.projects.archiving import set_archived, what_it_changes
from labeljury.projects.copying import copy_project
from labeljury.projects.deletion import DebtError, delete_project, plan_deletion
from labeljury.projects.lifecycle import change_settings, create_project, find_project, new_project
from labeljury.projects.settings import KEYS, apply_settings, keys_under, setting_of, spell
from labeljury.projects.task_changes import change_task
from quality.pay.currency_changes import unconverted_prices

DRY_RUN = "This was a dry run, so nothing was changed."


class Command(ProductCommand):
    help = "Create, copy, archive or delete a project, or change its task, settings and texts."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        keys = f"keys: {', '.join(KEYS)}"
        create = actions.add_parser("create", help="make a project", epilog=keys)
        change = actions.add_parser("set", help="change its settings", epilog=keys)
        show = actions.add_parser("show", help="print its settings")
        guidelines = actions.add_parser("guidelines", help="print or replace its guidelines")
        task = actions.add_parser("task", help="print or change what annotators are asked")
        archive = actions.add_parser("archive", help="stop its work, and keep it to read and pay")
        delete = actions.add_parser("delete", help="remove it and its files for good")
        actions.add_parser("list", help="print every project's slug, the archived ones last")
        for action in (create, change, show, guidelines, task, archive, delete):
            action.add_argument("slug", metavar="SLUG")
        create.add_argument("--like", metavar="SLUG", help="copy its task, settings and texts")
        tasks = f"a TOML file, or one of {', '.join(SHIPPED)}"
        create.add_argument("--task", metavar="FILE|NAME", help=f"{tasks} (default: claims)")
        task.add_argument("task", metavar="FILE|NAME", nargs="?", help=tasks)
        archive.add_argument("--undo", action="store_true", help="restore it")
        delete.add_argument("--yes", action="store_true", help="do not ask for the slug again")
        for action in (create, archive, delete):
            action.add_argument(
                "--dry-run", action="store_true", help="say what would change, and change nothing"
            )
        # With "*", Python 3.11 takes none that follow a flag.
        create.add_argument(
            "values", metavar="KEY=VALUE", type=key_value, nargs="+", default=[], help="optional"
        ).required = False
        change.add_argument("values", metavar="KEY=VALUE", type=key_value, nargs="+")
        guidelines.add_argument("file", metavar="FILE", type=Path, nargs="?", help="Markdown")
        for action in (create, guidelines, task):
            add_encoding_option(action)

    def handle(self, *, action: str, slug: str = "", **options: Any) -> None:
        if action == "list":
            self._list()
        elif action == "create":
            self._create(slug, options)
        elif action == "archive":
            self._archive(find_project(slug), not options["undo"], options["dry_run"])
        elif action == "delete":
            self._delete(find_project(slug), options["yes"], options["dry_run"])
        elif action == "set":
            self._set(find_project(slug), dict(options["values"]))
        elif action == "show":
            project = find_project(slug)
            self._show(project, keys_under(project.task))
        elif action == "task":
            self._task(find_project(slug), options["task"], options["encoding"])
        else:
            self._guidelines(find_project(slug), options["file"], options["encoding"])

    def _list(self) -> None:
        slugs = Project.objects.order_by("slug").values_list("slug", flat=True)
        self._print(slugs.filter(archived_at=None))
        if archived := list(slugs.exclude(archived_at=None)):
            # Apart from the output, where a script expects nothing but slugs.
            self.stdout.flush()
            self.note("Archived:")
            self._print(archived)

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stdout.write(on_one_line(line))

    def _read_task(self, file_or_name: str, language: str, encoding: str | None) -> Task:
        task, warnings = read_task(file_or_name, language=language, encoding=encoding)
        self.warn(warnings)
        return task

    def _create(self, slug: str, options: dict[str, Any]) -> None:
        values, dry_run = dict(options["values"]), options["dry_run"]
        source = None if options["like"] is None else find_project(options["like"])
        task = source.task if source else CLAIMS
        if options["task"] is not None:
            task = self._read_task(options["task"], task.language, options["encoding"])
        if source:
            self._print(
                copy_project(source=source, slug=slug, task=task, settings=values, dry_run=dry_run)
            )
        elif dry_run:
            apply_settings(new_project(slug, task), values)
        else:
            create_project(slug=slug, task=task, settings=values)
        self.warn(about_translation(task.language))
        if dry_run:
            self.stdout.write(DRY_RUN)
        else:
            self.stdout.write(f"Created project {slug}.")
            self.note(f"Next: labeljury load {slug} --speeches FILE --claims FILE")

    def _task(self, project: Project, file_or_name: str | None, encoding: str | None) -> None:
        if file_or_name is None:
            self.stdout.write(as_toml(project.task))
            return
        task = self._read_task(file_or_name, project.task.language, encoding)
        if task == project.task:
            self.stdout.write(f"{project} already has this task.")
            return
        notes = change_task(project=project, task=task)
        self._print([f"Changed the task of {project}.", *notes])

    def _archive(self, project: Project, archived: bool, dry_run: bool) -> None:
        self._print(what_it_changes(project, archived=archived))
        if dry_run:
            self.stdout.write(DRY_RUN)
        elif set_archived(project=project, archived=archived):
            self.stdout.write(f"{'Archived' if archived else 'Restored'} project {project}.")

    def _delete(self, project: Project, is_confirmed: bool, dry_run: bool) -> None:
        deletion = plan_deletion(project)
        self._print(deletion.lines)
        if deletion.debts:
            raise DebtError(project, deletion.debts)
        if dry_run:
            self.stdout.write(DRY_RUN)
            return
        confirmation = project.slug if is_confirmed else self._ask_for_slug(project)
        delete_project(project=project, confirmation=confirmation)
        self.stdout.write(f"Deleted project {project}.")

    def _ask_for_slug(self, project: Project) -> str:
        try:
            return input(f"This cannot be undone. To delete the project, type {project}: ")
        except EOFError:
            raise InputError("Nothing was deleted. To confirm without typing, add --yes.") from None

    def _set(self, project: Project, values: dict[str, str]) -> None:
        change_settings(project=project, settings=values)
        self._show(project, tuple(values))
        if values.keys() & {"labels", "max_claims", "hidden_tests"} and project.batches.exists():
            self.warn(["Batches that are already open keep their units and their label set."])
        if "currency" in values:
            self.warn(unconverted_prices(project))

    def _show(self, project: Project, keys: tuple[str, ...]) -> None:
        for key in keys:
            self.stdout.write(f"{key}={spell(setting_of(project, key))}")

    def _guidelines(self, project: Project, file: Path | None, encoding: str | None) -> None:
        if file is None:
            self.stdout.write(guidelines_of(project).markdown)
            return
        markdown, warnings = read_text(file, encoding=encoding)
        self.warn(warnings)
        saved = GUIDELINES.publish(project=project, markdown=markdown)
        self.stdout.write(f"Units taken from now on show version {saved.version}.")
