from django.db import migrations, models

import annotation.models.projects


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0024_earlier_voters"),
    ]

    operations = [
        migrations.AddField(
            model_name="knownanswer",
            name="note",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="A definition, shown on request."
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="kept",
            field=models.JSONField(
                help_text="The user's own columns, by name. They go to exports and nowhere else.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="note",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="A definition, shown on request."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="task_json",
            field=models.TextField(default=annotation.models.projects.default_task),
        ),
        migrations.AddField(
            model_name="speech",
            name="context",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="A prompt or a source, shown above it.",
            ),
        ),
        migrations.AddField(
            model_name="speech",
            name="cues",
            field=models.JSONField(
                help_text="When each line of a timed transcript is spoken.", null=True
            ),
        ),
        migrations.AddField(
            model_name="speech",
            name="kept",
            field=models.JSONField(
                help_text="The user's own columns, by name. They go to exports and nowhere else.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="topicclaim",
            name="kept",
            field=models.JSONField(
                help_text="The user's own columns, by name. They go to exports and nowhere else.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="topicclaim",
            name="note",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="A definition, shown on request."
            ),
        ),
        migrations.AlterField(
            model_name="judgment",
            name="answers",
            field=models.TextField(help_text="A label's letter for each question, in order."),
        ),
        migrations.AlterField(
            model_name="knownanswer",
            name="answer",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="referenceanswer",
            name="label",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="speech",
            name="text",
            field=models.TextField(blank=True, help_text="Empty for a recording alone."),
        ),
        migrations.AlterField(
            model_name="speech",
            name="topic",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AlterField(
            model_name="topicclaim",
            name="stance",
            field=models.CharField(
                blank=True, choices=[("pro", "Pro"), ("con", "Con")], max_length=3
            ),
        ),
        migrations.AlterField(
            model_name="topicclaim",
            name="topic",
            field=models.CharField(blank=True, max_length=500),
        ),
    ]
