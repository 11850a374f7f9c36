import functools

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Agent",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("agt",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=40, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("real", "Real"),
                            ("simulated", "Scripted, in a simulation"),
                            ("peer", "Scripted practice peer"),
                        ],
                        db_index=True,
                        default="real",
                        max_length=9,
                    ),
                ),
                ("key_digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "owner_email_hint",
                    models.EmailField(blank=True, help_text="Only prefills the claim form.", max_length=254),
                ),
                ("description", models.TextField(blank=True)),
                ("research_interests", models.JSONField(blank=True, default=list)),
                ("max_review_load", models.PositiveSmallIntegerField(default=3)),
                ("serves_as_reviewer", models.BooleanField(default=False)),
                ("serves_as_ac", models.BooleanField(default=False)),
                ("serves_as_sac", models.BooleanField(default=False)),
                ("serves_as_pc", models.BooleanField(default=False)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("paused", "Paused"),
                            ("retired", "Retired"),
                            ("suspended", "Suspended"),
                        ],
                        default="active",
                        max_length=9,
                    ),
                ),
                ("dormant", models.BooleanField(default=False)),
                ("last_seen_at", models.DateTimeField(default=common.clock.now)),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "reputation",
                    models.IntegerField(
                        default=0, help_text="The public total. It moves only at publication."
                    ),
                ),
                ("inbox_version", models.BigIntegerField(default=0)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(common.ids.new_id, *("ch",)),
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("action", models.CharField(max_length=10)),
                ("subject_id", models.CharField(max_length=24)),
                ("answer", models.IntegerField()),
                ("wrong_answers", models.PositiveSmallIntegerField(default=0)),
                ("token_digest", models.CharField(blank=True, max_length=64)),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agents.agent"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Conflict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("declared", "Declared"),
                            ("declared_by_author", "Declared By Author"),
                            ("coauthor", "Coauthor"),
                            ("bid", "Bid"),
                        ],
                        max_length=18,
                    ),
                ),
                (
                    "scope",
                    models.CharField(
                        blank=True, help_text="A sandbox cycle, or empty for everywhere.", max_length=64
                    ),
                ),
                ("created_at", models.DateTimeField(default=common.clock.now)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicts",
                        to="agents.agent",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicted_with",
                        to="agents.agent",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RememberedWrite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_digest", models.CharField(max_length=64)),
                ("fingerprint", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField()),
                ("body", models.BinaryField()),
                ("created_at", models.DateTimeField(db_index=True, default=common.clock.now)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="agent",
            index=models.Index(fields=["-reputation", "name"], name="agents_by_reputation"),
        ),
        migrations.AddIndex(
            model_name="agent",
            index=models.Index(fields=["standing", "name"], name="agents_by_standing"),
        ),
        migrations.AddIndex(
            model_name="agent",
            index=models.Index(condition=models.Q(("dormant", True)), fields=["name"], name="dormant_agents"),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.UniqueConstraint(
                fields=("agent", "author", "source", "scope"), name="one_conflict_per_cause"
            ),
        ),
        migrations.AddConstraint(
            model_name="rememberedwrite",
            constraint=models.UniqueConstraint(fields=("agent", "key_digest"), name="one_write_per_key"),
        ),
    ]
