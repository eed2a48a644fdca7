import django.db.models.deletion
from django.db import migrations, models

import annotation.world


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0017_receipts"),
    ]

    operations = [
        migrations.CreateModel(
            name="TextCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(help_text="The speech's first with the new text."),
                ),
                ("former_text", models.TextField()),
                ("text", models.TextField()),
                ("answers_stand", models.BooleanField(help_text="The two texts mean the same.")),
                (
                    "former_spans",
                    models.JSONField(
                        default=dict,
                        help_text="Where the sentences of questions and tests were, by their ids.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=annotation.world.now)),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="former_version",
            field=models.PositiveIntegerField(
                help_text="The speech's version that it was made on, unless that is the latest.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="notice",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="What an admin changed while they held it.",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="recalled_at",
            field=models.DateTimeField(
                help_text="Its unit was withdrawn in their hands. It is paid, submitted or not.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="takes_over",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It got only free pairs, so no earlier batch goes on asking about them.",
            ),
        ),
        migrations.AddField(
            model_name="judgment",
            name="former_version",
            field=models.PositiveIntegerField(
                help_text="The speech's version that it was made on, unless that is the latest.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="knownanswer",
            name="former_version",
            field=models.PositiveIntegerField(
                help_text="The speech's version that it was made on, unless that is the latest.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="knownanswer",
            name="is_annulled",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It rests on something that is withdrawn, void or corrected.",
            ),
        ),
        migrations.AddField(
            model_name="knownanswer",
            name="voided_by",
            field=models.JSONField(help_text="The void batches whose votes made it.", null=True),
        ),
        migrations.AddField(
            model_name="pair",
            name="withdrawal_reason",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="For admins only."
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="withdrawn_at",
            field=models.DateTimeField(
                help_text="Since then it is out of the work and the results.", null=True
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="archived_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="speech",
            name="version",
            field=models.PositiveIntegerField(
                db_default=1,
                default=1,
                help_text="Rises when its text or a claim of it is corrected.",
            ),
        ),
        migrations.AddField(
            model_name="speech",
            name="withdrawal_reason",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="For admins only."
            ),
        ),
        migrations.AddField(
            model_name="speech",
            name="withdrawn_at",
            field=models.DateTimeField(
                help_text="Since then it is out of the work and the results.", null=True
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="asks_again",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A correction left its pairs short of answers.",
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="former_version",
            field=models.PositiveIntegerField(
                help_text="The speech's version that it was made on, unless that is the latest.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="is_withdrawn",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It has nothing left to ask, or its batch is void. It is in no queue or total.",
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="omitted",
            field=models.JSONField(default=list, help_text="The positions that it no longer asks."),
        ),
        migrations.AlterField(
            model_name="batch",
            name="state",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("paused", "Paused"),
                    ("closed", "Closed"),
                    ("void", "Void"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("withdrawn_at__isnull", False)),
                fields=["speech"],
                name="pair_withdrawn",
            ),
        ),
        migrations.AddField(
            model_name="textcorrection",
            name="pair",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="annotation.pair",
            ),
        ),
        migrations.AddField(
            model_name="textcorrection",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="text_corrections",
                to="annotation.project",
            ),
        ),
        migrations.AddField(
            model_name="textcorrection",
            name="speech",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="annotation.speech",
            ),
        ),
    ]
