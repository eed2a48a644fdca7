from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0022_superseded_judgments"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="passwords_set",
            field=models.PositiveIntegerField(
                default=0, help_text="Unlike the hash, it changes only with the password."
            ),
        ),
    ]
