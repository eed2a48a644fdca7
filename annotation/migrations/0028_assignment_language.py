from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0027_least_time_by_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="language",
            field=models.TextField(
                db_default="en",
                default="en",
                help_text="Its sentences are numbered by this one's rules.",
            ),
        ),
    ]
