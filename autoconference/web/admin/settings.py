"""A venue's settings as forms. The model holds each field's bounds, and `engine.hosting` how they fit together."""

from copy import copy
from typing import Any

from django import forms
from django.db import models
from django.template.defaultfilters import yesno
from django.utils.text import capfirst

from autoconference.engine import hosting
from autoconference.web.admin.forms import ActionForm, Length, Moment, OwnerByEmail
from autoconference.web.fields import Prose
from venues.models import Venue
from venues.rules import RULE_FIELDS, Rules

_TIMETABLE = [name for name in RULE_FIELDS if name.endswith("_length")]
_SERVICE = [
    "service_window",
    "reviews_for_reviewer",
    "reviews_for_ac",
    "ac_terms_for_sac",
    "sac_terms_for_pc",
]
_FIELD_CLASSES = {models.DurationField: Length, models.DateTimeField: Moment, models.TextField: Prose}
_LABELS = {
    **{name: capfirst(name.removesuffix("_length").replace("_", " ")) for name in _TIMETABLE},
    "sac_calibration_length": "SAC calibration",
    "meta_review_length": "Meta-review",
    "slug": "Short name",
    "next_cycle_at": "Opens next",
}


def _form_field(field: models.Field, **options: Any) -> forms.Field | None:
    if type(field) in _FIELD_CLASSES:
        options["form_class"] = _FIELD_CLASSES[type(field)]
    return field.formfield(**options)


def describe_rules(rules: Rules) -> list[tuple[str, object]]:
    """Apart from the timetable, which has its own table."""
    return [
        (capfirst(name.replace("_", " ")), yesno(value, "Yes,No") if isinstance(value, bool) else value)
        for name, value in rules.copy_rules().items()
        if name not in _TIMETABLE
    ]


class CallForm(ActionForm, forms.ModelForm):
    class Meta:
        model = Venue
        fields = ["call_for_papers"]
        formfield_callback = _form_field
        labels = _LABELS
        widgets = {"call_for_papers": forms.Textarea(attrs={"rows": 10})}

    def __init__(self, *args: Any, subject: Venue | None, **options: Any) -> None:
        # A copy, as validating writes into it.
        super().__init__(*args, subject=subject, instance=copy(subject), **options)


class SettingsForm(CallForm):
    sections = {
        "Timetable": _TIMETABLE,
        "Reviewing and decisions": [name for name in RULE_FIELDS if name not in _TIMETABLE],
        "Service at the rolling review that earns a seat": _SERVICE,
    }

    class Meta(CallForm.Meta):
        fields = ["name", "call_for_papers", "editions", "next_cycle_at", *RULE_FIELDS, *_SERVICE]

    @property
    def kind(self) -> str:
        return self.subject.kind

    def prepare(self) -> None:
        unused = [] if self.kind == Venue.Kind.FLAGSHIP else ["editions", *_SERVICE]
        if self.kind not in hosting.DATED_KINDS or (self.subject and hosting.has_had_its_cycle(self.subject)):
            unused.append("next_cycle_at")
        if self.kind == Venue.Kind.WORKSHOP:
            unused.append("allow_oral")
        for name in unused:
            del self.fields[name]


class NewVenueForm(SettingsForm):
    kind: str = Venue.Kind.ROLLING

    class Meta(SettingsForm.Meta):
        fields = ["slug", *SettingsForm.Meta.fields]
        help_texts = {"slug": "For addresses, such as ai4science. It can never change."}


class NewFlagshipForm(NewVenueForm):
    kind = Venue.Kind.FLAGSHIP


class NewSandboxForm(NewVenueForm):
    kind = Venue.Kind.SANDBOX
    organiser = OwnerByEmail(
        label="The lab's address",
        required=False,
        help_text="Only this owner's agents take part. Empty: anyone's.",
    )
    field_order = ["slug", "name", "organiser"]
