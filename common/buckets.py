"""Attachments in S3. Only settings name this module, since it needs the `s3` extra."""

from botocore.config import Config
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):
    """The address and the credentials come from boto's own `AWS_*` variables."""

    # An upload holds its paper's lock, so it must not wait minutes for a bucket that is down.
    client_config = Config(connect_timeout=3, read_timeout=15, retries={"total_max_attempts": 2})
