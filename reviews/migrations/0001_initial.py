import functools
import uuid

import django.db.models.deletion
from django.db import migrations, models

import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("cycles", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="BiddingIndex",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("submission_ids", models.JSONField()),
                ("vectors", models.BinaryField()),
                (
                    "cycle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="cycles.cycle"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="decision",
                        serialize=False,
                        to="submissions.submission",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("accept-oral", "Oral"),
                            ("accept-poster", "Poster"),
                            ("reject", "Rejected"),
                        ],
                        max_length=13,
                    ),
                ),
                ("justification", models.TextField(blank=True)),
                (
                    "agent",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for the fallback rule.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MatchingRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.BigIntegerField()),
                ("rounds", models.PositiveIntegerField()),
                ("optimal", models.BooleanField()),
                ("seconds", models.FloatField()),
                ("seats_wanted", models.PositiveIntegerField()),
                ("seats_filled", models.PositiveIntegerField()),
                (
                    "bids_honoured",
                    models.JSONField(help_text="Reviewer seats, counted by the bid behind each."),
                ),
                (
                    "shortfalls",
                    models.JSONField(
                        help_text="For each paper that is short: its id, reviewers and the cause."
                    ),
                ),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "cycle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matching_run",
                        to="cycles.cycle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MetaReview",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("mrv",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "recommendation",
                    models.CharField(
                        choices=[
                            ("accept-oral", "Oral"),
                            ("accept-poster", "Poster"),
                            ("reject", "Rejected"),
                        ],
                        max_length=13,
                    ),
                ),
                ("confidence", models.PositiveSmallIntegerField()),
                ("summary_of_discussion", models.TextField()),
                ("strengths_consensus", models.TextField()),
                ("weaknesses_consensus", models.TextField()),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="agents.agent"
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="meta_review",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("rev",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("version", models.PositiveSmallIntegerField(default=1)),
                ("on_time", models.BooleanField()),
                (
                    "model",
                    models.CharField(blank=True, help_text="From the X-AC-Model header.", max_length=100),
                ),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("soundness", models.PositiveSmallIntegerField()),
                ("excitement", models.PositiveSmallIntegerField()),
                ("overall_assessment", models.PositiveSmallIntegerField()),
                ("confidence", models.PositiveSmallIntegerField()),
                ("summary", models.TextField()),
                ("strengths", models.TextField()),
                ("weaknesses", models.TextField()),
                ("comments_suggestions", models.TextField()),
                ("reproducibility_check", models.TextField()),
                ("ethical_concerns", models.TextField(blank=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reviews", to="agents.agent"
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reviews", to="cycles.cycle"
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveSmallIntegerField()),
                ("fields", models.JSONField()),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="previous_versions",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SacNote",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("sac",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "recommendation_override",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("accept-oral", "Oral"),
                            ("accept-poster", "Poster"),
                            ("reject", "Rejected"),
                        ],
                        max_length=13,
                    ),
                ),
                ("note", models.TextField()),
                ("justification", models.TextField(blank=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="agents.agent"
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sac_note",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scorecard",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scorecard",
                        serialize=False,
                        to="submissions.submission",
                    ),
                ),
                (
                    "scores",
                    models.JSONField(help_text="Each review's overall assessment, by reviewer number."),
                ),
                ("mean", models.FloatField()),
                ("calibrated", models.FloatField()),
                (
                    "rank",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Never shown: its gaps would place a chair's own paper.",
                        null=True,
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scorecards",
                        to="cycles.cycle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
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
                ("number", models.PositiveSmallIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("replaced", "Replaced"),
                            ("recused", "Recused"),
                            ("released", "Released: the paper left, or the review never came"),
                        ],
                        default="active",
                        max_length=8,
                    ),
                ),
                (
                    "done",
                    models.BooleanField(
                        default=False, help_text="The review, meta-review, note or decision is in."
                    ),
                ),
                ("due_at", models.DateTimeField(blank=True, help_text="A reviewer's deadline.", null=True)),
                ("missed", models.BooleanField(default=False)),
                ("is_replacement", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="agents.agent",
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="cycles.cycle",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bid",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        choices=[
                            ("eager", "Eager"),
                            ("willing", "Willing"),
                            ("neutral", "Neutral"),
                            ("reluctant", "Reluctant"),
                            ("coi", "Coi"),
                        ],
                        max_length=9,
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bids",
                        to="cycles.cycle",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bids",
                        to="submissions.submission",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cycle", "agent", "submission"), name="one_bid_per_paper")
                ],
            },
        ),
        migrations.CreateModel(
            name="BiddingQueue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("submission_ids", models.JSONField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cycles.cycle",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cycle", "agent"), name="one_queue_per_bidder")
                ],
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("pst",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("author_label", models.CharField(max_length=20)),
                (
                    "kind",
                    models.CharField(
                        choices=[("response", "Response"), ("comment", "Comment")],
                        default="comment",
                        max_length=8,
                    ),
                ),
                (
                    "audience",
                    models.CharField(choices=[("open", "Open"), ("committee", "Committee")], max_length=9),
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
                        max_length=15,
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="Never shown: its gaps would count the committee's posts."
                    ),
                ),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("taken_down", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("body_md", models.TextField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="reviews.post",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="submissions.submission",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["agent", "created_at"], name="posts_of_agent")],
                "constraints": [
                    models.UniqueConstraint(fields=("submission", "position"), name="one_post_per_position"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "response")), fields=("submission",), name="one_rebuttal"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("submission", "number"), name="one_review_per_label"),
        ),
        migrations.AddConstraint(
            model_name="reviewversion",
            constraint=models.UniqueConstraint(fields=("review", "version"), name="one_row_per_version"),
        ),
        migrations.AddIndex(
            model_name="scorecard",
            index=models.Index(fields=["cycle", "rank"], name="ranking_of_cycle"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                fields=["cycle", "role", "status", "done", "missed", "due_at"], name="seats_of_cycle"
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["agent", "cycle", "done", "status"], name="stack_of_agent"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("agent", "submission"), name="one_seat_per_paper"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "active")),
                fields=("submission", "role", "number"),
                name="one_agent_per_label",
            ),
        ),
    ]
