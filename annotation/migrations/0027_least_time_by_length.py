from typing import Any

from django.db import migrations


def let_time_follow_length(apps: Any, schema_editor: Any) -> None:
    """60 was the default. The log shows where an admin chose it."""
    changes = apps.get_model("annotation", "LogEntry").objects.filter(
        action="Changed settings", detail__contains="min_seconds: "
    )
    projects = apps.get_model("annotation", "Project").objects.filter(min_seconds=60)
    projects.exclude(pk__in=changes.values("project")).update(min_seconds=None)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0026_order_and_least_time")]

    operations = [migrations.RunPython(let_time_follow_length, migrations.RunPython.noop)]
