import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0020_leftovers_and_replacing"),
        ("labeljury", "0004_releases_with_pay"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FreedPairs",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("version", models.JSONField(help_text="Of all that the count depends on.")),
                ("pairs", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                (
                    "key",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="New for each address.", unique=True
                    ),
                ),
                ("site", models.TextField(help_text="The origin at which the address was given.")),
                (
                    "asked_at",
                    models.DateTimeField(
                        help_text="When its owner last asked for a link to confirm it."
                    ),
                ),
                (
                    "awaits_link",
                    models.BooleanField(default=True, help_text="That link has yet to be sent."),
                ),
                ("confirmed_at", models.DateTimeField(null=True)),
                (
                    "refused_at",
                    models.DateTimeField(
                        help_text="By the mail server, at the last try.", null=True
                    ),
                ),
                ("digest", models.BooleanField(default=True)),
                ("replies", models.BooleanField(default=True)),
                ("new_work", models.BooleanField(default=True)),
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mark", models.TextField(help_text="The kind of line, and one of its subjects.")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "mark"), name="dismissal_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Told",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField(default=list)),
                ("mailed_at", models.DateTimeField(null=True)),
                (
                    "mailbox",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="labeljury.mailbox",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("mailbox", "project"), name="told_once")
                ],
            },
        ),
    ]
