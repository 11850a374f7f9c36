import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cycles", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="IndexedCycle",
            fields=[
                (
                    "cycle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="indexed",
                        serialize=False,
                        to="cycles.cycle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredPaper",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="submissions.submission",
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        help_text="Of the renderer, the layout and the cycle's record.", max_length=40
                    ),
                ),
                ("typeset", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredReport",
            fields=[
                (
                    "cycle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="cycles.cycle",
                    ),
                ),
                ("record_version", models.PositiveIntegerField()),
                ("figures", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("summary", models.TextField(help_text="Authors, keywords and abstract.")),
                ("body", models.TextField(help_text="Each word once.")),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="search_entry",
                        to="submissions.submission",
                    ),
                ),
            ],
        ),
    ]
