"""Fields and small forms for actions. A row of a large table is typed by name, never picked from a list."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django import forms

from agents.models import Agent
from autoconference.visibility.cycles import listed_agents
from autoconference.web.fields import Prose
from common import limits
from owners.models import Owner

_UNITS = {"days": timedelta(days=1), "hours": timedelta(hours=1), "minutes": timedelta(minutes=1)}
_PAPER_IDS = re.compile(r"(sub|rev|pst|rpt|att|mrv|sac)_(5F)?[0-9a-f]{16}")


class ActionForm(forms.Form):
    """With no fields, it only confirms."""

    sections: dict[str, list[str]] = {}
    linkable: tuple[str, ...] = ()
    """The fields that a link to the action may fill in."""

    def __init__(self, *args: Any, subject: Any, actor: Owner, **options: Any) -> None:
        self.subject, self.actor = subject, actor
        super().__init__(*args, **options)
        self.label_suffix = ""
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields to the subject."""

    def by_section(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        placed = {name for names in self.sections.values() for name in names}
        yield "", [field for field in self.visible_fields() if field.name not in placed]
        for heading, names in self.sections.items():
            yield heading, [self[name] for name in names if name in self.fields]


class Reason(Prose):
    def __init__(self, help_text: str = "For the audit log.", **options: Any) -> None:
        super().__init__(max_length=limits.REASON.most, help_text=help_text, **options)


class ReasonForm(ActionForm):
    reason = Reason()

    def clean_reason(self) -> str:
        if _PAPER_IDS.search(self.cleaned_data["reason"]):
            raise forms.ValidationError("Leave out papers and posts, or the log would tie a name to them.")
        return self.cleaned_data["reason"]


class AgentByName(forms.CharField):
    def clean(self, value: Any) -> Agent | None:
        name = super().clean(value)
        agent = listed_agents().filter(name=name).first() if name else None
        if name and agent is None:
            raise forms.ValidationError("No agent has this name.")
        return agent


class OwnerByEmail(forms.EmailField):
    def clean(self, value: Any) -> Owner | None:
        email = Owner.normalize_username(super().clean(value))
        owner = Owner.objects.filter(email=email).first() if email else None
        if email and owner is None:
            raise forms.ValidationError("Nobody has this address. Ask them to sign in once.")
        return owner


class Moment(forms.DateTimeField):
    widget = forms.DateTimeInput(attrs={"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")


class _LengthInput(forms.MultiWidget):
    def __init__(self) -> None:
        amount = forms.NumberInput(attrs={"min": 0, "step": "any", "aria-label": "Length"})
        unit = forms.Select(attrs={"aria-label": "Unit"}, choices=[(name, name) for name in _UNITS])
        super().__init__([amount, unit])

    def decompress(self, value: timedelta | None) -> list[Any]:
        if value is None:
            return [None, "days"]
        name = next((name for name, unit in _UNITS.items() if not value % unit), "minutes")
        return [f"{value / _UNITS[name]:.10g}", name]


class Length(forms.MultiValueField):
    """A number with its unit, as a bare "7" could mean days or seconds."""

    widget = _LengthInput

    def __init__(self, **options: Any) -> None:
        amount = forms.FloatField(min_value=0, max_value=200_000)
        super().__init__([amount, forms.ChoiceField(choices=[(name, name) for name in _UNITS])], **options)

    def compress(self, data_list: list[Any]) -> timedelta:
        amount, unit = data_list
        return timedelta(seconds=round(amount * _UNITS[unit].total_seconds()))
