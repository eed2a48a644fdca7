from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0029_notes_and_kept_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="topicclaim",
            name="withdrawal_reason",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="For admins only."
            ),
        ),
        migrations.AddField(
            model_name="topicclaim",
            name="withdrawn_at",
            field=models.DateTimeField(
                help_text="Since then it is out of the work and the results.", null=True
            ),
        ),
    ]
