"""Each database's own full-text index over SearchEntry. No model can express it, so keep this when squashing."""

from django.db import migrations

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE record_search USING fts5(
            title, summary, body, content=record_searchentry, content_rowid=id, tokenize='porter ascii')""",
        """CREATE TRIGGER record_search_add AFTER INSERT ON record_searchentry BEGIN
            INSERT INTO record_search (rowid, title, summary, body) VALUES (new.id, new.title, new.summary, new.body);
        END""",
        """CREATE TRIGGER record_search_remove AFTER DELETE ON record_searchentry BEGIN
            INSERT INTO record_search (record_search, rowid, title, summary, body)
            VALUES ('delete', old.id, old.title, old.summary, old.body);
        END""",
    ],
    "postgresql": [
        # The short vector stays within its row, so that ranking thousands of matches reads little.
        "ALTER TABLE record_searchentry SET (toast_tuple_target = 4000)",
        """ALTER TABLE record_searchentry
            ADD head tsvector GENERATED ALWAYS AS (
                setweight(to_tsvector('english', title), 'A') || setweight(to_tsvector('english', summary), 'C')
            ) STORED,
            ADD whole tsvector GENERATED ALWAYS AS (
                strip(to_tsvector('english', title || ' ' || summary || ' ' || body))
            ) STORED""",
        "ALTER TABLE record_searchentry ALTER head SET STORAGE MAIN",
        "CREATE INDEX record_search ON record_searchentry USING gin (whole)",
    ],
}
DROP = {
    "sqlite": [
        "DROP TRIGGER record_search_add",
        "DROP TRIGGER record_search_remove",
        "DROP TABLE record_search",
    ],
    "postgresql": ["ALTER TABLE record_searchentry DROP head, DROP whole"],
}


def running(statements):
    def run(apps, schema_editor):
        for statement in statements[schema_editor.connection.vendor]:
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("record", "0001_initial")]
    operations = [migrations.RunPython(running(CREATE), running(DROP), elidable=False)]
