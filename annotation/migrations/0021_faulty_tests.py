from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0020_leftovers_and_replacing"),
    ]

    operations = [
        migrations.AddField(
            model_name="knownanswer",
            name="was_faulty",
            field=models.BooleanField(
                db_default=False, default=False, help_text="A refresh retired it, and no person."
            ),
        ),
        migrations.AddIndex(
            model_name="knownanswer",
            index=models.Index(
                condition=models.Q(("was_faulty", True)), fields=["speech"], name="test_faulty"
            ),
        ),
    ]
