from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("aggregation", "0002_spot_checks"),
    ]

    operations = [
        migrations.AddField(
            model_name="ruling",
            name="text_version",
            field=models.PositiveIntegerField(default=1, help_text="The speech's, at the time."),
        ),
    ]
