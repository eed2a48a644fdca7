from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0028_assignment_language"),
    ]

    operations = [
        migrations.AddField(
            model_name="textcorrection",
            name="part",
            field=models.CharField(
                choices=[("text", "Text"), ("context", "Context"), ("note", "Note")],
                db_default="text",
                default="text",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="inner_columns",
            field=models.JSONField(
                help_text="Those that can be read from inside its JSON, such as meta.id.", null=True
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="keep",
            field=models.JSONField(
                help_text="The file's own columns that exports carry.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="pair",
            name="from_topic",
            field=models.BooleanField(
                default=False,
                help_text="It exists only because of the speech's topic, or of the list for all.",
            ),
        ),
    ]
