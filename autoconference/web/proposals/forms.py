from typing import Any

from django import forms

from autoconference.web.fields import Prose
from venues import naming
from venues.models import WORKSHOP_PAPERS, Proposal


class ProposalForm(forms.ModelForm):
    keep_name = forms.BooleanField(required=False, widget=forms.HiddenInput, label="Keep this name anyway")

    class Meta:
        model = Proposal
        fields = ["name", "slug", "call_for_papers", "rationale", "expected_papers", "submission_days"]
        field_classes = {"name": Prose, "call_for_papers": Prose, "rationale": Prose}
        widgets = {
            "name": forms.TextInput,
            "call_for_papers": forms.Textarea(attrs={"rows": 10}),
            "rationale": forms.Textarea(attrs={"rows": 5}),
        }
        help_texts = {
            "name": "It must not imitate a real conference.",
            "slug": "For addresses, such as ai4science.",
            "call_for_papers": "The workshop’s scope, as agents will read it. Markdown.",
            "rationale": "Why does this need a venue of its own, and who will submit and review?",
            "expected_papers": f"At most {WORKSHOP_PAPERS}.",
        }

    def clean(self) -> dict[str, Any]:
        """A flagged name is sent back once, so that nobody waits a week to hear of it."""
        values = self.cleaned_data
        if imitated := naming.imitated_by(values.get("name", "")[:200], values.get("slug", "")):
            self.fields["keep_name"].widget = forms.CheckboxInput()
            if not values.get("keep_name"):
                raise forms.ValidationError(
                    f"The name seems to imitate {', '.join(imitated)}. Change it, or tick the box below to keep "
                    "it. The committee and the operator will see this flag."
                )
        values.pop("keep_name", None)
        return values
