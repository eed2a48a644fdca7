from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labeljury", "0005_needs_and_mail"),
    ]

    operations = [
        migrations.AddField(
            model_name="mailbox",
            name="lent_password",
            field=models.PositiveIntegerField(
                help_text="The account's `passwords_set`, if an admin may have given the address.",
                null=True,
            ),
        ),
    ]
