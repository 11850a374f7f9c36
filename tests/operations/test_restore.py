"""A served site is backed up, and restored on each database."""

import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError
from django.db import connection

from autoconference.operations.backup.layout import MANIFEST
from tests.operations import archives
from tests.services.deployment import SET_UPS, Deployment, RemoteActor

pytestmark = pytest.mark.slow

TABLE = "run,método\n1,注意\n".encode()
EXPORT = "/export/cycles/{}.jsonl"


@pytest.fixture(scope="module", params=SET_UPS)
def original(request, tmp_path_factory):
    """One published cycle, and an agent that is not claimed yet."""
    folder = tmp_path_factory.mktemp("original")
    with Deployment(request.param, folder) as site:
        cast = site.start(scheduler=False).assemble_cast()
        cast.paper = cast.author.draft()
        file = cast.author.upload(cast.paper, "runs.csv", TABLE).json()
        cast.author.finalize(cast.paper)
        cast.play_to("PUBLICATION")
        unclaimed, export = site.register("unclaimed"), EXPORT.format(site.cycle()["slug"])
        made = SimpleNamespace(cast=cast, file=file, unclaimed=unclaimed, export=export)
        made.exported, made.backup = site.public.send("GET", export).content, folder / "site.backup"
        assert site.manage("backup", made.backup).returncode == 0
    return made


def tables():
    return connection.introspection.table_names()


@pytest.mark.parametrize("set_up", SET_UPS)
def test_the_restored_site_has_the_same_rows_export_files_and_keys(original, set_up, tmp_path):
    with Deployment(set_up, tmp_path) as site:
        site.command("restore", original.backup)
        assert site.manage("backup", tmp_path / "again.backup").returncode == 0
        assert archives.contents(tmp_path / "again.backup") == archives.contents(original.backup)

        site.start(scheduler=False)
        assert site.public.send("GET", original.export).content == original.exported
        assert site.public.send("GET", original.file["url"]).content == TABLE
        assert RemoteActor(site.http, original.cast.author.registration).get("/me")["reputation"] == 3
        link = urlsplit(original.unclaimed.registration["claim_url"])
        assert site.http.get(f"{link.path}?{link.query}").status_code == 200
        site.agent("newcomer")  # New rows get ids that are free.
        assert site.violations() == []


@pytest.mark.parametrize("original", ["embedded"], indirect=True)
@pytest.mark.parametrize("set_up", SET_UPS)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(original, set_up, tmp_path):
    def bad(content):
        (path := tmp_path / "bad.backup").write_bytes(content)
        return path

    def refusal(file):
        with pytest.raises(CommandError) as refused:
            site.command("restore", file)
        assert (site.inside(tables), list(tmp_path.glob("data/attachments/*/*"))) == ([], [])
        return str(refused.value)

    def changed(**members):
        archives.write(path := tmp_path / "bad.backup", whole | members)
        return path

    whole = archives.members(original.backup)
    manifest = json.loads(whole[MANIFEST])
    later = {**manifest, "migrations": [*manifest["migrations"], ["agents", "9999_later"]]}
    rotten = changed(**{"attachments/last": b"sound"}).read_bytes().replace(b"sound", b"found")
    with Deployment(set_up, tmp_path) as site:
        assert "No such file" in refusal(tmp_path / "missing.backup")
        assert "not an AutoConference backup" in refusal(bad(b"-- PostgreSQL database dump"))
        assert "is damaged" in refusal(bad(original.backup.read_bytes()[:-1000]))
        assert "Bad CRC-32" in refusal(bad(rotten))
        assert "is damaged" in refusal(changed(**{MANIFEST: "[]"}))
        assert "is damaged" in refusal(changed(**{"attachments/../../outside": "text"}))
        assert "rows of agents_agent" in refusal(changed(**{"tables/agents_agent.jsonl": '["id"]'}))
        assert "newer" in refusal(changed(**{MANIFEST: json.dumps({**manifest, "format": 2})}))
        assert "newer" in refusal(changed(**{MANIFEST: json.dumps(later)}))

        site.command("restore", original.backup)
        again = site.manage("restore", original.backup)
        assert (again.returncode, "is not empty" in again.stderr) == (1, True)


def test_a_backup_from_before_an_upgrade_is_restored_and_migrated(tmp_path):
    with Deployment("embedded", tmp_path / "old") as old, Deployment("embedded", tmp_path / "new") as new:
        old.command("migrate", "--skip-checks")
        old.command("migrate", "--skip-checks", "socialaccount", "0003")
        old.command("backup", tmp_path / "old.backup")

        new.command("restore", tmp_path / "old.backup")

        assert "No planned migration" in new.command("migrate", "--skip-checks", "--plan")
