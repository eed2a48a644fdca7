"""A throwaway labeljury for a benchmark to fill."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.core.management import call_command
from django.db import connection

from tests.support.prolific import NOWHERE
from tests.support.servers import postgresql_url, private_postgresql


@contextmanager
def scratch_site(description: str | None) -> Iterator[None]:
    """Set Django up on an empty database: SQLite, or with `--postgresql` a private server."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--postgresql", action="store_true")
    on_postgresql = parser.parse_args().postgresql
    with ExitStack() as stack:
        url = postgresql_url(stack.enter_context(private_postgresql())) if on_postgresql else ""
        os.environ.update(
            DJANGO_SETTINGS_MODULE="labeljury.settings",
            LABELJURY_DATA_DIR=stack.enter_context(tempfile.TemporaryDirectory()),
            LABELJURY_DATABASE_URL=url,
            LABELJURY_MODEL_URL="",
            LABELJURY_PROLIFIC_API_URL=NOWHERE,
        )
        django.setup()
        call_command("migrate", verbosity=0)
        stack.callback(connection.close)
        yield
