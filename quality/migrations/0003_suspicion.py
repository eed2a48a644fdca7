import django.db.models.deletion
from django.db import migrations, models

import annotation.world


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0005_bounds"),
        ("quality", "0002_suspension_waits"),
    ]

    operations = [
        migrations.AddField(
            model_name="channelevent",
            name="by_level",
            field=models.BooleanField(
                default=False,
                help_text="A suspension for their level, or its end when that recovered.",
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="shared_payee",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="score",
            name="skip_rate",
            field=models.FloatField(default=0, help_text="Of the units skipped or submitted."),
        ),
        migrations.AddField(
            model_name="score",
            name="skips",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="score",
            name="suspected",
            field=models.BooleanField(
                default=False, help_text="There are signs of copying, but too few to convict."
            ),
        ),
        migrations.CreateModel(
            name="Separation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "evidence",
                    models.JSONField(help_text="The `Reason` against `one` at that time."),
                ),
                ("created_at", models.DateTimeField(default=annotation.world.now)),
                (
                    "lifted_at",
                    models.DateTimeField(
                        help_text="No refresh then separates them again.", null=True
                    ),
                ),
                (
                    "one",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        help_text="The later id.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("one", "other"), name="separation_once")
                ],
            },
        ),
    ]
