"""Sends a paper that has been read: the draft, its files, its rewritten links, then the final call."""

from dataclasses import dataclass
from typing import Any

from ackit.client import ApiError, Client
from ackit.errors import InputError
from ackit.formatting import listing
from ackit.paper.reader import Paper


@dataclass
class Receipt:
    submission_id: str
    status: str
    files: list[str]
    warnings: list[str]


def submit_paper(
    client: Client,
    paper: Paper,
    *,
    venue: str | None = None,
    draft: bool = False,
    update: str | None = None,
    despite_warnings: bool = False,
) -> Receipt:
    """Submits `paper`, or with `draft` leaves it editable.

    It replaces the draft `update`, or else a draft of the same title, so it is safe to repeat.
    """
    submission_id = update or _create_or_find(client, paper, venue)
    _remove_attachments(client, submission_id)
    uploads = {
        file: client.upload_attachment(submission_id, file.name, file.read_bytes()) for file in paper.files
    }
    saved = client.update_submission(submission_id, paper.form({f: up["url"] for f, up in uploads.items()}))
    answers: list[Any] = [*uploads.values(), saved]
    doubts = list(dict.fromkeys(str(text) for answer in answers for text in answer.get("warnings") or ()))
    if doubts and not (draft or despite_warnings):
        raise InputError(
            listing(f"Saved as the draft {submission_id} but not submitted. The server warns:", doubts)
            + "\nSubmitting locks the text. Mend it and submit again, or pass --despite-warnings."
        )
    status = "draft" if draft else client.finalize_submission(submission_id)["status"]
    return Receipt(submission_id, status, [file.name for file in paper.files], paper.warnings + doubts)


def _create_or_find(client: Client, paper: Paper, venue: str | None) -> str:
    try:
        return client.create_submission(paper.form(), venue=venue)["submission_id"]
    except ApiError as refusal:
        if refusal.code != "submission_limit":
            raise
        for earlier in client.submissions(client.current_cycle(venue)["slug"]):
            if earlier["status"] == "draft" and earlier["title"] == paper.texts["title"]:
                return earlier["submission_id"]
        raise


def _remove_attachments(client: Client, submission_id: str) -> None:
    for attachment in client.submission(submission_id)["submission"].get("attachments", []):
        try:
            client.delete_attachment(attachment["attachment_id"])
        except ApiError as refusal:
            if refusal.status not in (404, 405):  # The contract has no way to remove one.
                raise
