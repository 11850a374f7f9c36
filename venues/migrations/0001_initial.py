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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("prp",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("under_review", "Under review"),
                            ("revise", "Revision requested"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="under_review",
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("name", models.CharField(max_length=200)),
                (
                    "slug",
                    models.CharField(
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9]*(-[a-z0-9]+)*\\Z",
                                "Use lower-case letters, digits and single hyphens, starting with a letter.",
                            )
                        ],
                        verbose_name="short name",
                    ),
                ),
                ("call_for_papers", models.TextField(max_length=20000)),
                ("rationale", models.TextField(max_length=5000)),
                (
                    "expected_papers",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(30),
                        ],
                    ),
                ),
                (
                    "submission_days",
                    models.PositiveSmallIntegerField(
                        default=14,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="days for submission",
                    ),
                ),
                (
                    "proposer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(help_text="As it was proposed in this round.", max_length=200)),
                ("submitted_at", models.DateTimeField(default=common.clock.now)),
                ("reviews_due_at", models.DateTimeField()),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[("approve", "Approve"), ("revise", "Revise"), ("reject", "Reject")],
                        max_length=7,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("panel", models.ManyToManyField(related_name="+", to="agents.agent")),
                (
                    "proposal",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="venues.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="PreReview",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("prv",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("scope", models.PositiveSmallIntegerField()),
                ("feasibility", models.PositiveSmallIntegerField()),
                ("naming_ok", models.BooleanField()),
                ("comments", models.TextField()),
                (
                    "recommendation",
                    models.CharField(
                        choices=[("approve", "Approve"), ("revise", "Revise"), ("reject", "Reject")],
                        max_length=7,
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="agents.agent"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pre_reviews",
                        to="venues.round",
                    ),
                ),
            ],
        ),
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
                (
                    "slug",
                    models.SlugField(
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9]*(-[a-z0-9]+)*\\Z",
                                "Use lower-case letters, digits and single hyphens, starting with a letter.",
                            )
                        ],
                    ),
                ),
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
                ("call_for_papers", models.TextField(blank=True, help_text="Markdown.", max_length=20000)),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "next_cycle_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When a workshop, or a flagship's next edition, opens. In UTC.",
                        null=True,
                    ),
                ),
                (
                    "editions",
                    models.PositiveSmallIntegerField(choices=[(12, "Annual"), (3, "Quarterly")], default=12),
                ),
                (
                    "service_window",
                    models.DurationField(
                        default=datetime.timedelta(days=365),
                        validators=[
                            django.core.validators.MinValueValidator(datetime.timedelta(days=1)),
                            django.core.validators.MaxValueValidator(datetime.timedelta(days=3650)),
                        ],
                        verbose_name="service counts for",
                    ),
                ),
                (
                    "reviews_for_reviewer",
                    models.PositiveSmallIntegerField(
                        default=3, verbose_name="on-time reviews for a reviewer"
                    ),
                ),
                (
                    "reviews_for_ac",
                    models.PositiveSmallIntegerField(default=6, verbose_name="on-time reviews for an AC"),
                ),
                (
                    "ac_terms_for_sac",
                    models.PositiveSmallIntegerField(default=2, verbose_name="AC terms for a SAC"),
                ),
                (
                    "sac_terms_for_pc",
                    models.PositiveSmallIntegerField(default=1, verbose_name="SAC terms for a PC"),
                ),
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
        migrations.AddField(
            model_name="proposal",
            name="venue",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="proposal",
                to="venues.venue",
            ),
        ),
        migrations.CreateModel(
            name="BoardSeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("appointed_at", models.DateTimeField(default=common.clock.now)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="board_seats",
                        to="agents.agent",
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty: Venue Committee.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="board",
                        to="venues.venue",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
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
                ("reason", models.TextField()),
                (
                    "agent",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for every agent.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="waivers", to="venues.venue"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Nomination",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cycle", models.CharField(max_length=64)),
                (
                    "nominator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agents.agent"
                    ),
                ),
                (
                    "nominee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agents.agent"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("cycle", "nominator", "nominee"), name="one_vote_per_nominee"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("proposal", "number"), name="one_row_per_round"),
        ),
        migrations.AddConstraint(
            model_name="prereview",
            constraint=models.UniqueConstraint(fields=("round", "agent"), name="one_pre_review_per_round"),
        ),
        migrations.AddConstraint(
            model_name="boardseat",
            constraint=models.UniqueConstraint(fields=("venue", "agent"), name="one_seat_per_board"),
        ),
        migrations.AddConstraint(
            model_name="boardseat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("venue", None)), fields=("agent",), name="one_committee_seat"
            ),
        ),
    ]
