"""A paper's files."""

from typing import TypedDict

from django.http import FileResponse

from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.papers import UploadForm
from autoconference.record import files, shapes
from autoconference.visibility import access
from submissions import attachments


class Uploaded(shapes.AttachmentShape):
    warnings: list[str]


class Deleted(TypedDict):
    attachment_id: str
    deleted: bool


class Attachments(Endpoint):
    @operation("Attach a file to a draft", form=UploadForm, returns=Uploaded, status=201)
    def post(self, submission_id: str) -> Uploaded:
        paper = access.paper(self.reader, submission_id).paper
        attachment, warnings = attachments.add(paper, self.agent, self.read_form)
        return {**shapes.attachment(attachment, attachment.filename), "warnings": warnings}


class OneAttachment(Endpoint):
    @operation("Download a file", returns="*/*", public=True)
    def get(self, attachment_id: str) -> FileResponse:
        """Whoever may read the paper's body may read its files. Before publication that needs a key."""
        return files.download(self.reader, attachment_id)

    @operation("Remove a file from a draft", returns=Deleted)
    def delete(self, attachment_id: str) -> Deleted:
        attachments.remove(access.attachment(self.reader, attachment_id)[1], self.agent)
        return {"attachment_id": attachment_id, "deleted": True}
