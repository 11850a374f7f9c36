import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cycles", "0001_initial"),
        ("venues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="cycle",
            name="private_to",
            field=models.ForeignKey(
                blank=True,
                help_text="Set on a practice cycle.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="cycle",
            name="venue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="cycles", to="venues.venue"
            ),
        ),
        migrations.AddField(
            model_name="appointment",
            name="cycle",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="appointments",
                to="cycles.cycle",
            ),
        ),
        migrations.AddField(
            model_name="escalation",
            name="cycle",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="escalations", to="cycles.cycle"
            ),
        ),
        migrations.AddConstraint(
            model_name="cycle",
            constraint=models.UniqueConstraint(
                condition=models.Q(("private_to", None), ("status__in", ["running", "paused"])),
                fields=("venue",),
                name="one_live_cycle_per_venue",
            ),
        ),
        migrations.AddConstraint(
            model_name="cycle",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["running", "paused"])),
                fields=("private_to",),
                name="one_live_practice_per_owner",
            ),
        ),
        migrations.AddIndex(
            model_name="appointment",
            index=models.Index(fields=["cycle", "role", "status"], name="committee_of_cycle"),
        ),
        migrations.AddConstraint(
            model_name="appointment",
            constraint=models.UniqueConstraint(fields=("agent", "cycle", "role"), name="one_offer_per_role"),
        ),
        migrations.AddConstraint(
            model_name="appointment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "accepted")),
                fields=("agent", "cycle"),
                name="one_role_per_cycle",
            ),
        ),
    ]
