from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("aggregation", "0003_corrections"),
    ]

    operations = [
        migrations.AlterField(
            model_name="label",
            name="label",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="ruling",
            name="label",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="sampledpair",
            name="answer",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AlterField(
            model_name="sampledpair",
            name="label",
            field=models.CharField(help_text="When it was drawn.", max_length=40),
        ),
    ]
