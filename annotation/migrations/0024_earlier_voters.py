import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0023_lent_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="unit",
            name="credit",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="Its earlier voters, by whom its quota is lower."
            ),
        ),
        migrations.CreateModel(
            name="EarlierVoter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_voters",
                        to="annotation.unit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("unit", "member"), name="earlier_voter_once")
                ],
            },
        ),
    ]
