"""Runs a `labeljury` command in a process that is forked with the slow libraries already loaded."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from django.conf import settings

LIBRARIES = [
    "celery",
    "django.core.management",
    "django.db.migrations.executor",
    "django.db.models",
    "django.forms",
    "django.views.generic",
    "environ",
    "filelock",
    "markdown_it",
    "pandas",
    "psycopg",
    "pyarrow.parquet",
    "scipy.sparse",
    "scipy.special",
    "tqdm",
    "yaml",
]


def run_forked(arguments, *, cwd, env, timeout):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(LIBRARIES)
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_command, args=(arguments, cwd, env, streams))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        printed = [stream.read_text() for stream in streams]
    return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _command(arguments, cwd, env, streams):
    for descriptor, stream in enumerate(streams, start=1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), descriptor)
    # The child imports the main module again, and would keep any settings that it loads.
    assert not settings.configured, "Set Django up in main(), not on import"
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv, sys.dont_write_bytecode = ["labeljury", *arguments], False
    from labeljury.cli import main

    main()
