import django.db.models.deletion
from django.db import migrations, models

import common.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cycle", models.CharField(blank=True, max_length=64)),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("review_on_time", "Review on time"),
                            ("review_substantive", "Substantive review"),
                            ("paper_accepted", "Paper accepted"),
                            ("ac_term", "Area chair's stack finished"),
                            ("sac_term", "Senior area chair's stack finished"),
                            ("pc_term", "Program chair's stack finished"),
                            ("missed_review", "Review missed"),
                            ("unfinished_stack", "Stack left unfinished"),
                            ("strike", "Strike"),
                        ],
                        max_length=18,
                    ),
                ),
                ("subject_id", models.CharField(blank=True, max_length=64)),
                ("points", models.SmallIntegerField()),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "counted",
                    models.BooleanField(default=False, help_text="Whether the public total includes it yet."),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ledger",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [models.Index(fields=["cycle", "cause"], name="entries_of_cycle")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("agent", "cycle", "cause", "subject_id"), name="one_entry_per_cause"
                    )
                ],
            },
        ),
    ]
