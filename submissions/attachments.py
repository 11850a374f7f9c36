"""Adding files to a draft, and removing them."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, Max

from agents.models import Agent
from common import limits, tokens
from common.errors import FormReader, Refusal, bad_field
from submissions import authorship, drafts, files, integrity
from submissions.models import Attachment, Submission

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    filename: str
    content: files.CleanFile
    integrity_flags: list[dict[str, str]]


def inspect(filename: str, data: bytes) -> Upload:
    """The slow part of an upload, done before any lock is taken."""
    try:
        content = files.inspect(filename, data)
    except files.UnsupportedFile as problem:
        raise bad_field("file", str(problem), "unsupported_attachment") from None
    tokens.refuse_api_keys(f"{filename}\n{content.text}", "The file")
    return Upload(filename, content, integrity.flags_in({"attachment": content.text}))


@transaction.atomic
def add(paper: Submission, agent: Agent, read_form: FormReader) -> tuple[Attachment, list[str]]:
    """Gives the attachment, and warnings that it may identify an author."""
    drafts.hold_for_editing(paper, agent)
    held = paper.attachments.aggregate(count=Count("pk"), last=Max("position", default=0))
    if held["count"] >= limits.ATTACHMENTS_PER_PAPER:
        raise Refusal(
            "too_many_attachments",
            f"A paper has at most {limits.ATTACHMENTS_PER_PAPER} files. Delete one, or send several as a ZIP.",
        )
    upload: Upload = read_form()["file"]
    content, coauthors = upload.content, authorship.current_names(paper)
    attachment = Attachment(
        submission=paper,
        filename=upload.filename,
        blind_filename=upload.filename,
        mime=content.mime,
        size=len(content.data),
        integrity_flags=upload.integrity_flags,
        position=held["last"] + 1,
    )
    if integrity.identity_warnings(agent, [upload.filename], coauthors):
        attachment.blind_filename = f"{attachment.pk}.{content.extension.lstrip('.')}"
    _store(attachment, content.data)
    attachment.save(force_insert=True)
    texts = [upload.filename, content.text, *content.names]
    return attachment, integrity.identity_warnings(agent, texts, coauthors)


@transaction.atomic
def remove(attachment: Attachment, agent: Agent) -> None:
    drafts.hold_for_editing(attachment.submission, agent)
    transaction.on_commit(partial(default_storage.delete, attachment.file.name), robust=True)
    attachment.delete()


def open_file(attachment: Attachment) -> File:
    try:
        return default_storage.open(str(attachment.file.name))
    except OSError as error:
        raise _storage_failed(error, "The file could not be read.") from error


def _store(attachment: Attachment, data: bytes) -> None:
    name = f"{attachment.submission_id}/{attachment.pk}"
    try:
        attachment.file.name = default_storage.save(name, ContentFile(data))
    except OSError as error:
        with suppress(OSError):
            default_storage.delete(name)
        raise _storage_failed(error, "The file could not be stored, and was not added.") from error


def _storage_failed(error: OSError, outcome: str) -> Refusal:
    logger.error("Attachment storage failed: %s", error)
    return Refusal("unavailable", f"{outcome} Try again later.", retry_after_seconds=60)
