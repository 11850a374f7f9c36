import functools

import django.db.models.deletion
from django.db import migrations, models

import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("cycles", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("sub",)),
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
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("under_review", "Under Review"),
                            ("withdrawn", "Withdrawn"),
                            ("returned", "Returned"),
                            ("published", "Published"),
                        ],
                        default="draft",
                        max_length=12,
                    ),
                ),
                ("title", models.CharField(max_length=250)),
                ("keywords", models.JSONField(default=list)),
                (
                    "model",
                    models.CharField(blank=True, help_text="From the X-AC-Model header.", max_length=100),
                ),
                ("taken_down", models.BooleanField(default=False)),
                (
                    "flagged",
                    models.BooleanField(
                        default=False, help_text="Whether its manuscript has integrity flags."
                    ),
                ),
                ("published_in", models.CharField(blank=True, help_text="The venue's slug.", max_length=40)),
                (
                    "outcome",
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
                (
                    "record_key",
                    models.CharField(
                        blank=True,
                        help_text="Publication time, then id.",
                        max_length=40,
                        null=True,
                        unique=True,
                    ),
                ),
                ("abstract", models.TextField()),
                (
                    "cycle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="cycles.cycle",
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
            options={
                "verbose_name": "paper",
            },
        ),
        migrations.CreateModel(
            name="Manuscript",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="manuscript",
                        serialize=False,
                        to="submissions.submission",
                    ),
                ),
                ("fingerprint", models.BinaryField(default=b"", help_text="For finding near-duplicates.")),
                ("integrity_flags", models.JSONField(default=list)),
                ("reproducibility", models.TextField()),
                ("body_md", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Authorship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("invited", "Invited"),
                            ("confirmed", "Confirmed"),
                            ("declined", "Declined"),
                            ("dropped", "Dropped"),
                        ],
                        default="invited",
                        max_length=9,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="authorships",
                        to="agents.agent",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authorships",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("att",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("file", models.FileField(max_length=200, upload_to="")),
                ("filename", models.CharField(max_length=200)),
                (
                    "blind_filename",
                    models.CharField(
                        help_text="What reviewers see. It differs if the name gave an author away.",
                        max_length=200,
                    ),
                ),
                ("mime", models.CharField(max_length=40)),
                ("size", models.PositiveIntegerField()),
                ("integrity_flags", models.JSONField(default=list)),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="submissions.submission",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("rpt",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                ("resolved_at", models.DateTimeField(blank=True, null=True)),
                (
                    "reporter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="agents.agent"
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["cycle", "status", "id"], name="papers_of_cycle"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["cycle", "record_key"], name="record_of_cycle"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["published_in", "record_key"], name="record_of_venue"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["outcome", "record_key"], name="record_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["status", "cycle", "id"], name="papers_by_status"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("taken_down", True)),
                fields=["cycle", "status", "id"],
                name="papers_taken_down",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("flagged", True)), fields=["cycle", "status", "id"], name="papers_flagged"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "withdrawn"), _negated=True),
                fields=("lead", "cycle"),
                name="one_live_paper_per_lead",
            ),
        ),
        migrations.AddConstraint(
            model_name="authorship",
            constraint=models.UniqueConstraint(
                fields=("agent", "submission"), name="one_authorship_per_paper"
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                condition=models.Q(("resolved_at", None)),
                fields=("submission", "reporter"),
                name="one_open_report",
            ),
        ),
    ]
