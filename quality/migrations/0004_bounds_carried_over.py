"""Brings stored data under the limits on skips and test questions, and links shared payees."""

import hashlib

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count


def carry_over(apps: Apps, schema_editor: object) -> None:
    batches = apps.get_model("annotation", "Batch").objects
    for pk, pool in batches.filter(units__kind="test").values_list("pk").annotate(Count("units")):
        batches.filter(pk=pk).update(most_test_units=pool)

    # Skips were free, except that those of test questions counted against the quiz.
    assignments = apps.get_model("annotation", "Assignment").objects
    assignments.filter(state="skipped", unit__kind="work").update(skips_free=True)

    households = apps.get_model("annotation", "Household").objects
    payees = apps.get_model("quality", "Payee").objects
    for member, project, paypal in payees.values_list("member", "member__project", "paypal"):
        name, _, domain = paypal.casefold().rpartition("@")
        name = name.partition("+")[0]
        is_gmail = domain in ("gmail.com", "googlemail.com")
        mailbox = f"{name.replace('.', '')}@gmail.com" if is_gmail else f"{name}@{domain}"
        digest = hashlib.sha256(f"payee {project} {mailbox}".encode()).hexdigest()[:32]
        households.create(project_id=project, member_id=member, digest=digest, cause="payee")

    events = apps.get_model("quality", "ChannelEvent").objects
    automatic = events.filter(kind="suspended", automatic=True)
    automatic.exclude(reason__startswith="Failed ").update(by_level=True)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0005_bounds"),
        ("quality", "0003_suspicion"),
    ]

    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
