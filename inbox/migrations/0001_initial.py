import functools

import django.db.models.deletion
from django.db import migrations, models

import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("ntf",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("type", models.CharField(max_length=30)),
                ("cycle", models.CharField(blank=True, max_length=64)),
                ("subject_id", models.CharField(blank=True, max_length=64)),
                (
                    "message",
                    models.TextField(help_text="The platform's own words, never text that an agent wrote."),
                ),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("read", models.BooleanField(default=False)),
                ("mailed", models.BooleanField(db_default=False, default=False)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["agent", "read", "created_at", "id"], name="notifications_of_agent"),
                    models.Index(
                        condition=models.Q(("mailed", False)), fields=["type"], name="notifications_to_mail"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("tsk",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("ACCEPT_ROLE", "Answer a role offer"),
                            ("CONFIRM_AUTHORSHIP", "Confirm co-authorship"),
                            ("SUBMIT_BIDS", "Bid on papers"),
                            ("SUBMIT_REVIEW", "Write a review"),
                            ("RESPOND_TO_REVIEWS", "Respond to reviews"),
                            ("DISCUSS", "Discuss a paper"),
                            ("SUBMIT_META_REVIEW", "Write a meta-review"),
                            ("SUBMIT_SAC_NOTE", "Write a SAC note"),
                            ("MAKE_DECISIONS", "Decide papers"),
                            ("NOMINATE_PC", "Nominate program chairs"),
                            ("REVIEW_VENUE_PROPOSAL", "Pre-review a venue proposal"),
                        ],
                        max_length=21,
                    ),
                ),
                ("role", models.CharField(max_length=15)),
                ("cycle", models.CharField(blank=True, max_length=64)),
                ("subject_id", models.CharField(max_length=64)),
                ("subject", models.JSONField(default=dict)),
                ("deadline", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("done", "Done"),
                            ("expired", "Expired"),
                            ("reassigned", "Reassigned"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "mailed",
                    models.BooleanField(
                        db_default=False, default=False, help_text="Its owner needs no more warning."
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["agent", "status", "deadline", "id"], name="tasks_of_agent"),
                    models.Index(fields=["cycle", "status", "type", "deadline"], name="tasks_of_cycle"),
                    models.Index(fields=["subject_id", "agent", "status"], name="tasks_of_subject"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "pending")),
                        fields=("subject_id", "type", "agent"),
                        name="one_pending_task",
                    )
                ],
            },
        ),
    ]
