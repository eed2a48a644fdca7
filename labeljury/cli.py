"""The `labeljury` command, which is also `manage.py`."""

import io
import os
import sys
from importlib.metadata import version

from annotation.errors import InputError
from annotation.wording import on_one_line
from labeljury.runtime.garbage import collect_garbage_seldom
from labeljury.runtime.stopping import stoppable

COMMANDS = {
    "serve": "Run the web server",
    "worker": "Run background jobs with Celery",
    "beat": "Run Celery's scheduler apart from the workers",
    "project": "Create, copy, archive or delete a project, or change its settings and guidelines",
    "member": "Add members, and give them sign-in links, tokens or channel access",
    "load": "Load speeches, claims, tests, audio and earlier votes",
    "batch": "Release pairs to annotators, or change a batch",
    "withdraw": "Take a speech or a pair out of the work and the results, or put it back",
    "ask": "Put a project's task to a language model, and store its answers",
    "refresh": "Score annotators and aggregate labels now",
    "compare": "Compare speech-level and sentence-level labels",
    "export": "Write labels, answers, annotators and speeches to a folder",
    "backup": "Write the database, audio and secret key to one file",
    "restore": "Fill a new installation from a backup",
    "aggregate": "Turn any file of votes into labels",
    "audit": "Check the annotators of a campaign that ran elsewhere",
    "simulate": "Try settings out on a simulated crowd",
}


def usage() -> str:
    commands = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: labeljury COMMAND [options]\n\ncommands:\n{commands}\n\n"
        "labeljury COMMAND --help explains one. To try it out: labeljury serve --demo\n"
        "Django's own commands, such as migrate, work too: labeljury help --commands lists them."
    )


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not end a command whose work is done.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(usage())
    elif arguments in (["version"], ["--version"]):
        print(f"labeljury {version('labeljury')}")
    else:
        try:
            with stoppable():
                _run(arguments)
        except InputError as error:
            sys.exit("\n".join(map(on_one_line, str(error).split("\n"))))


def _run(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labeljury.settings")
    # The matrices are small or sparse, so more threads would only take cores from the web server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments[0] in ("aggregate", "audit"):
        # Arrow's own allocator reserves a gigabyte, which a job with `ulimit -v` does not have.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    collect_garbage_seldom()
    from django.conf import settings
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from labeljury.environment import make_data_dir

    if arguments[0] in ("migrate", "showmigrations", "shell", "dbshell"):
        make_data_dir(settings.DATA_DIR)
    try:
        execute_from_command_line(["labeljury", *arguments])
    except OperationalError as error:
        raise InputError(f"The database cannot be used: {error}") from error
    except MemoryError as error:
        raise InputError("The memory ran out. Allow more, or split the file.") from error
