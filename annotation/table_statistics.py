"""Keeps PostgreSQL's planner informed after a bulk write.

Autovacuum comes a minute later at best. Until then the planner takes a new project for empty, and
may choose a plan that runs for many minutes.
"""

from django.db import connection, transaction
from django.db.models import Model

# With fewer rows, even the worst plan is quick.
MANY_ROWS = 1000


def analyze_after_commit(*models: type[Model], rows_written: int) -> None:
    if connection.vendor != "postgresql" or rows_written < MANY_ROWS:
        return
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)

    def analyze() -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")

    # Robust, since the write has succeeded whether or not this does.
    transaction.on_commit(analyze, robust=True)
