from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0018_corrections"),
    ]

    operations = [
        migrations.RenameField(model_name="member", old_name="in_channel", new_name="is_promoted"),
        migrations.AlterField(
            model_name="member",
            name="is_promoted",
            field=models.BooleanField(
                default=False,
                help_text="To the channel. They are in it while they annotate here.",
            ),
        ),
    ]
