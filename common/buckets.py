"""Attachments in S3. Only settings name this module, since it needs the `s3` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage


@contextmanager
def _failing_as_a_disk_does() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise OSError(f"S3: {error}") from error


class Bucket(S3Storage):
    """The address and the credentials come from boto's own `AWS_*` variables."""

    # An upload holds its paper's lock, so it must not wait minutes for a bucket that is down.
    client_config = Config(connect_timeout=3, read_timeout=15, retries={"total_max_attempts": 2})

    @_failing_as_a_disk_does()
    def _open(self, name: str, mode: str = "rb") -> File:
        opened = super()._open(name, mode)
        opened.seek(0)  # Fetches it, so that a failure comes before the answer has begun.
        return opened

    _save = _failing_as_a_disk_does()(S3Storage._save)
    delete = _failing_as_a_disk_does()(S3Storage.delete)
    exists = _failing_as_a_disk_does()(S3Storage.exists)
