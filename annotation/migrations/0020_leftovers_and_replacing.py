from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0019_promoted_members"),
    ]

    operations = [
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "store",
                    models.CharField(
                        choices=[
                            ("AUDIO_DIR", "Audio"),
                            ("UPLOAD_DIR", "Uploads"),
                            ("RELEASE_DIR", "Releases"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(help_text="Its path inside the store.", max_length=100)),
            ],
        ),
        migrations.AddField(
            model_name="upload",
            name="answers_stand",
            field=models.BooleanField(default=False, help_text="For the texts that it corrects."),
        ),
        migrations.AddField(
            model_name="upload",
            name="corrections",
            field=models.JSONField(
                help_text="What `replace` would do, if the load was refused only for lack of it.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="replace",
            field=models.BooleanField(
                default=False, help_text="It may correct texts that were seen."
            ),
        ),
    ]
