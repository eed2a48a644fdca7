import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_upload_encoding"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="knownanswer",
            name="known_answer_once",
        ),
        migrations.AddField(
            model_name="assignment",
            name="least_seconds",
            field=models.FloatField(
                default=0,
                help_text="Nobody could read and answer the unit sooner after its first showing.",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="skips_free",
            field=models.BooleanField(
                default=False,
                help_text="An admin has excused its skip, which then counts against nobody.",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="most_test_units",
            field=models.PositiveIntegerField(
                default=0, help_text="Test questions that one annotator may get, the quiz included."
            ),
        ),
        migrations.AddField(
            model_name="feedback",
            name="asks_to_skip",
            field=models.BooleanField(default=False, help_text="Its skip was refused."),
        ),
        migrations.AddField(
            model_name="household",
            name="cause",
            field=models.CharField(
                choices=[
                    ("address", "An address, an IPv6 /64 or a Prolific id"),
                    ("payee", "A PayPal address"),
                    ("suspicion", "Signs of copying"),
                ],
                default="address",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="knownanswer",
            name="marks_after",
            field=models.PositiveBigIntegerField(
                default=0,
                help_text="A settled pair is a test only in judgments newer than this one.",
            ),
        ),
        migrations.AddField(
            model_name="knownanswer",
            name="pair",
            field=models.ForeignKey(
                help_text="If the work settled it.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="settled",
                to="annotation.pair",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="is_proven",
            field=models.BooleanField(
                default=False,
                help_text="At the last refresh, their answers showed that they do not guess.",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="paused_at",
            field=models.DateTimeField(
                help_text="For their pace, until an admin looks.", null=True
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="rushed_ago",
            field=models.JSONField(
                default=list,
                help_text="For each recent unit that came too fast, the units done since.",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="scored_through",
            field=models.PositiveBigIntegerField(
                default=0,
                help_text="The newest judgment that the annotators' levels take into account.",
            ),
        ),
        migrations.AlterField(
            model_name="knownanswer",
            name="origin",
            field=models.CharField(
                choices=[
                    ("file", "File"),
                    ("experts", "Experts"),
                    ("ruling", "Ruling"),
                    ("opposing_stance", "Opposing Stance"),
                    ("settled", "Settled"),
                ],
                default="file",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(
                condition=models.Q(("counted__gt", 0), ("queue_position__isnull", False)),
                fields=["batch", "queue_position"],
                name="unit_queue_answered",
            ),
        ),
        migrations.AddConstraint(
            model_name="knownanswer",
            constraint=models.UniqueConstraint(
                fields=("speech", "fingerprint", "marks_after"), name="known_answer_once"
            ),
        ),
    ]
