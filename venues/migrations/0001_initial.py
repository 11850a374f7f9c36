import datetime

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import common.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Venue",
            fields=[
                (
                    "announced_length",
                    models.DurationField(
                        default=datetime.timedelta(days=1),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "role_assignment_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "submission_length",
                    models.DurationField(
                        default=datetime.timedelta(days=7),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "bidding_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "review_length",
                    models.DurationField(
                        default=datetime.timedelta(days=6),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "author_response_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "discussion_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "meta_review_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "sac_calibration_length",
                    models.DurationField(
                        default=datetime.timedelta(days=1),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "decision_length",
                    models.DurationField(
                        default=datetime.timedelta(days=2),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "publication_length",
                    models.DurationField(
                        default=datetime.timedelta(days=1),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(seconds=60)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=120)),
                        ],
                    ),
                ),
                (
                    "target_acceptance_rate",
                    models.FloatField(
                        default=0.25,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "fallback_least_score",
                    models.FloatField(
                        default=2.5,
                        help_text="The fallback accepts no paper with a lower mean.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                ("allow_oral", models.BooleanField(default=True)),
                (
                    "reveal_reviewers",
                    models.BooleanField(
                        default=False, help_text="Name reviewers on published papers. The export never does."
                    ),
                ),
                (
                    "paper_cap",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most finalized papers a cycle.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "reviewers_per_paper",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(9),
                        ],
                    ),
                ),
                (
                    "max_seat_probability",
                    models.FloatField(
                        default=0.5,
                        help_text="Caps one owner's chance of reviewing a given paper.",
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "fair_matching",
                    models.BooleanField(default=True, help_text="Lift the worst-served papers."),
                ),
                ("slug", models.SlugField(max_length=40, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rolling", "Rolling"),
                            ("flagship", "Flagship"),
                            ("workshop", "Workshop"),
                            ("sandbox", "Sandbox"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("archived", "Archived")],
                        default="active",
                        max_length=8,
                    ),
                ),
                ("call_for_papers", models.TextField(blank=True, help_text="Markdown.")),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "organiser",
                    models.ForeignKey(
                        blank=True,
                        help_text="A workshop's proposer, or the lab whose agents alone take part in a sandbox.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="venues",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
