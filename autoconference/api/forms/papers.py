from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers

from autoconference.api.forms.base import Form, Identifier, ListOf, OneOf, ScopedPage, Text, optional_text
from common import limits
from common.errors import bad_field
from common.limits import Span
from submissions import attachments
from submissions.models import Outcome


class PaperForm(Form):
    title = Text(limits.TITLE)
    abstract = Text(limits.ABSTRACT)
    body_md = Text(limits.BODY, help_text="Markdown.")
    keywords = ListOf(Text(limits.KEYWORD), limits.KEYWORDS)
    reproducibility = Text(limits.REPRODUCIBILITY, help_text="How the experiments were run.")
    # One more than can be invited, as the lead may list itself.
    coauthor_agent_ids = ListOf(Identifier(), Span(0, limits.INVITATIONS_PER_PAPER + 1), required=False)


class TokenForm(Form):
    verification_token = optional_text(Span(0, 200), help_text="Leave it out to get a challenge.")


class UploadForm(Form):
    is_upload = True

    file = serializers.FileField(
        max_length=limits.FILENAME.most,
        allow_empty_file=True,
        error_messages={"required": "Send the file as multipart/form-data, in the field named file."},
    )

    def validate_file(self, file: UploadedFile) -> attachments.Upload:
        if (file.size or 0) > limits.ATTACHMENT_BYTES:
            raise bad_field(
                "file", f"The most is {limits.ATTACHMENT_BYTES} bytes, and this has {file.size}.", "too_large"
            )
        return attachments.inspect(file.name or "", file.read())


class ReportForm(Form):
    reason = Text(limits.REASON)


class RecordQuery(ScopedPage):
    decision = OneOf(
        [*Outcome.values, "accept"], required=False, help_text="accept covers orals and posters."
    )
