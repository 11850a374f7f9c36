"""`backup`, beside other requests."""

import os
from functools import partial

import pytest
from django.core.management import CommandError

from tests.operations import archives
from tests.races.overlap import overlap

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = b"run,score\n1,0.5\n"


@pytest.fixture
def author(site):
    site.advance("SUBMISSION")
    author = site.agent("author")
    author.paper = author.draft()
    author.file = author.upload(author.paper, "runs.csv", TABLE).json()
    return author


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.backup"


def test_it_holds_rows_files_and_the_key_and_only_its_owner_can_read_it(site, author, file, settings):
    site.command("backup", file)

    held = archives.members(file)
    assert held[f"attachments/{author.paper}/{author.file['attachment_id']}"] == TABLE
    assert held["secret-key"].decode() == settings.SECRET_KEY
    assert [row["name"] for row in archives.rows(file, "agents_agent")] == ["author"]
    assert file.stat().st_mode & 0o777 == 0o600


def test_it_sees_one_moment_and_keeps_no_writer_waiting(site, author, file):
    late = site.agent("late")

    backup = partial(site.command, "backup", file)
    _, _, writer_waited = overlap(backup, late.draft, at='SELECT "submissions_attachment"')

    assert not writer_waited
    tables = ("submissions_submission", "submissions_manuscript", "submissions_authorship")
    assert [len(archives.rows(file, table)) for table in tables] == [1, 1, 1]


def test_a_file_that_its_author_removes_meanwhile_is_left_out_with_its_row(site, author, file):
    remove = partial(author.call, "DELETE", author.file["url"])

    overlap(partial(site.command, "backup", file), remove, at='SELECT "submissions_attachment"')

    assert archives.rows(file, "submissions_attachment") == []


def test_a_file_that_storage_has_lost_is_named_and_the_rest_is_saved(site, author, file, settings):
    (stored,) = settings.MEDIA_ROOT.glob("*/*")
    stored.unlink()

    with pytest.raises(CommandError, match=f"without 1 of the attachments.*{stored.name}"):
        site.command("backup", file)
    assert len(archives.rows(file, "submissions_submission")) == 1


def test_only_a_file_is_ever_replaced(site, file):
    os.mkfifo(file)

    with pytest.raises(CommandError, match="is a folder or a device"):
        site.command("backup", file)


def test_one_that_fails_leaves_the_earlier_backup_whole(site, author, file, settings):
    file.write_text("Yesterday's")
    (stored,) = settings.MEDIA_ROOT.glob("*/*")
    stored.unlink()
    stored.mkdir()

    with pytest.raises(CommandError, match="was not written: Is a directory"):
        site.command("backup", file)
    assert (file.read_text(), list(file.parent.glob(".site.backup*"))) == ("Yesterday's", [])
