from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0002_initial"),
        ("cycles", "0002_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="published_in",
            field=models.CharField(blank=True, help_text="The venue's slug.", max_length=40),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["published_in", "record_key"], name="record_of_venue"),
        ),
    ]
