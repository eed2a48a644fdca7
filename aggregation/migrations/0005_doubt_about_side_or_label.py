from django.apps.registry import Apps
from django.db import migrations, models


def rename_doubts(apps: Apps, schema_editor: object) -> None:
    doubts = apps.get_model("aggregation", "DoubtfulPair").objects
    doubts.filter(about="mention").update(about="side")
    doubts.filter(about="explicitness").update(about="label")


class Migration(migrations.Migration):
    dependencies = [
        ("aggregation", "0004_tasks"),
    ]

    operations = [
        migrations.AlterField(
            model_name="doubtfulpair",
            name="about",
            field=models.CharField(choices=[("side", "Side"), ("label", "Label")], max_length=12),
        ),
        migrations.AlterField(
            model_name="doubtfulpair",
            name="doubt",
            field=models.FloatField(help_text="The weight of the other answers."),
        ),
        migrations.RunPython(rename_doubts, migrations.RunPython.noop),
    ]
