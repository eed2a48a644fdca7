import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0025_tasks"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="is_in_order",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Its units show their claims unshuffled."
            ),
        ),
        migrations.AlterField(
            model_name="batch",
            name="sentences",
            field=models.CharField(
                blank=True,
                choices=[
                    ("all", "All sentences"),
                    ("similar", "The sentences most similar to the claim"),
                    ("mentioned", "All sentences of the pairs found positive at speech level"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="min_seconds",
            field=models.FloatField(
                blank=True,
                help_text="Empty: by the unit's length.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(86400),
                ],
            ),
        ),
    ]
