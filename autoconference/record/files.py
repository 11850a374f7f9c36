"""A paper's file as a download, for the API and the site alike."""

from django.http import FileResponse

from autoconference.visibility import access
from autoconference.visibility.cycles import Reader
from submissions import attachments

# An SVG is a document that can hold script. Sandboxed, it has no origin and runs none.
_FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def download(reader: Reader, attachment_id: str) -> FileResponse:
    seen, attachment = access.attachment(reader, attachment_id)
    return FileResponse(
        attachments.open_file(attachment),
        content_type=attachment.mime,
        as_attachment=not attachment.mime.startswith("image/"),
        filename=seen.filename_of(attachment),
        headers={"Content-Security-Policy": _FILE_POLICY},
    )
