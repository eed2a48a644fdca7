import django.db.models.deletion
from django.db import migrations, models

import annotation.world


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0021_faulty_tests"),
    ]

    operations = [
        migrations.CreateModel(
            name="SupersededJudgment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", models.TextField()),
                ("evidence", models.JSONField(null=True)),
                ("submitted_at", models.DateTimeField()),
                ("superseded_at", models.DateTimeField(default=annotation.world.now)),
                (
                    "judgment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded",
                        to="annotation.judgment",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded_judgments",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
    ]
