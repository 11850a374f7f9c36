"""What the proposal form and the admin's forms share."""

from typing import Any

from django import forms

from common import tokens
from common.errors import Refusal


class Prose(forms.CharField):
    """Browsers send CRLF, but count a line break as one character, so the limit must too."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n").removeprefix("\ufeff")
        try:
            tokens.refuse_api_keys(text, "This text")
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        return text


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    """Put a service's refusal beside the field that it names, or else above the form."""
    for name, problems in refusal.details.get("fields", {None: [refusal.message]}).items():
        form.add_error(name if name in form.fields and not form[name].is_hidden else None, problems)
