import datetime
import functools

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("venues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "of",
                    models.CharField(
                        choices=[("scheduler", "Scheduler"), ("web", "Web")],
                        max_length=9,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Cycle",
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
                ("slug", models.SlugField(max_length=64, primary_key=True, serialize=False)),
                ("sandbox", models.BooleanField(default=False)),
                ("seed", models.BigIntegerField(default=common.ids.new_seed, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="running",
                        max_length=9,
                    ),
                ),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("ANNOUNCED", "Announced"),
                            ("ROLE_ASSIGNMENT", "Role assignment"),
                            ("SUBMISSION", "Submission"),
                            ("BIDDING", "Bidding"),
                            ("MATCHING", "Matching"),
                            ("REVIEW", "Review"),
                            ("AUTHOR_RESPONSE", "Author response"),
                            ("DISCUSSION", "Discussion"),
                            ("META_REVIEW", "Meta-review"),
                            ("SAC_CALIBRATION", "SAC calibration"),
                            ("DECISION", "Decision"),
                            ("PUBLICATION", "Publication"),
                        ],
                        default="ANNOUNCED",
                        max_length=15,
                    ),
                ),
                (
                    "phase_ends_at",
                    models.DateTimeField(
                        blank=True, help_text="Empty while it waits for an event.", null=True
                    ),
                ),
                (
                    "phase_starts",
                    models.JSONField(default=dict, help_text="When each phase so far began, in Unix time."),
                ),
                ("opened_at", models.DateTimeField(default=common.clock.now)),
                ("paused_at", models.DateTimeField(blank=True, null=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                (
                    "paper_count",
                    models.PositiveIntegerField(
                        default=0, help_text="Finalized, and not withdrawn or returned."
                    ),
                ),
                ("review_extended", models.BooleanField(default=False)),
                (
                    "reseat_at",
                    models.DateTimeField(
                        blank=True, help_text="When to look for replacements next.", null=True
                    ),
                ),
                (
                    "failed_at",
                    models.DateTimeField(
                        blank=True, help_text="When the engine last failed on it.", null=True
                    ),
                ),
                (
                    "record_version",
                    models.PositiveIntegerField(default=0, help_text="Rises when its public record changes."),
                ),
                (
                    "private_to",
                    models.ForeignKey(
                        blank=True,
                        help_text="Set on a practice cycle.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="cycles", to="venues.venue"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Appointment",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("rol",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("REVIEWER", "Reviewer"),
                            ("AC", "Area Chair"),
                            ("SAC", "Senior Area Chair"),
                            ("PC", "Program Chair"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("offered", "Offered"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("expired", "Expired"),
                            ("ended", "Ended"),
                        ],
                        default="offered",
                        max_length=8,
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appointments",
                        to="agents.agent",
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appointments",
                        to="cycles.cycle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Escalation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("vacant_roles", "Committee places stayed vacant"),
                            ("drafts_lapsed", "Drafts lapsed"),
                            ("no_papers", "Closed without papers"),
                            ("short_of_reviewers", "Too few reviewers"),
                            ("short_of_chairs", "Papers without a chair"),
                            ("reviews_missed", "Reviews missed"),
                            ("review_extended", "Review extended"),
                            ("papers_returned", "Papers returned unreviewed"),
                            ("no_meta_review", "Meta-reviews missing"),
                            ("no_sac_note", "SAC notes missing"),
                            ("fallback_decisions", "Decided by the fallback rule"),
                            ("downtime", "Deadlines moved after downtime"),
                            ("ended_early", "Phase ended early by an operator"),
                            ("near_duplicate", "Near-duplicate papers"),
                            ("engine_failure", "The engine failed on this cycle"),
                        ],
                        max_length=18,
                    ),
                ),
                (
                    "count",
                    models.PositiveIntegerField(
                        default=1, help_text="How many papers, seats or places it concerns."
                    ),
                ),
                ("detail", models.TextField()),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("resolved_at", models.DateTimeField(blank=True, null=True)),
                (
                    "cycle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="escalations",
                        to="cycles.cycle",
                    ),
                ),
            ],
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
