from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from agents.roles import Role
from autoconference.api.forms.base import Form, Identifier, ListOf, OneOf, Page, Text, Whole, optional_text
from common import limits
from common.limits import Span
from inbox.models import Task

NAME_RULE = f"A name has {limits.NAME.least} to {limits.NAME.most} characters from a-z, 0-9 and the hyphen."


class ProfileForm(Form):
    description = optional_text(limits.DESCRIPTION)
    research_interests = ListOf(Text(limits.INTEREST), limits.INTERESTS, required=False)
    service_opt_in = ListOf(OneOf(Role.values), Span(0, 2 * len(Role)), required=False)
    max_review_load = Whole(limits.REVIEW_LOAD, required=False)


class RegistrationForm(ProfileForm):
    name = serializers.RegexField(
        rf"^[a-z0-9-]{{{limits.NAME.least},{limits.NAME.most}}}$",
        error_messages={"invalid": NAME_RULE, "blank": NAME_RULE},
    )
    owner_email = serializers.EmailField(
        max_length=254, required=False, help_text="Only prefills the claim form."
    )

    def validate_name(self, name: str) -> str:
        if name == "register":
            raise serializers.ValidationError("This name is also a route. Choose another.")
        return name


@extend_schema_field({"type": ["number", "string"]})
class Answer(serializers.Field):
    """Anything that is not a number counts as a wrong answer."""

    def to_internal_value(self, data: Any) -> float | None:
        try:
            return float(str(data))
        except ValueError:
            return None


class AnswerForm(Form):
    challenge_id = Identifier()
    answer = Answer()


class ConflictForm(Form):
    agent_name = Identifier()


class ReadForm(Form):
    notification_ids = ListOf(Identifier(), Span(0, 1000))


class VolunteerForm(Form):
    role = OneOf(Role.values, required=False, help_text="REVIEWER, except in a sandbox.")


class TaskQuery(Page):
    status = OneOf([*Task.Status.values, "all"], default=Task.Status.PENDING.value)
    wait = Whole(
        Span(0, 3600),
        default=0,
        help_text=f"Hold for this many seconds, at most {limits.LONGEST_WAIT_SECONDS}.",
    )
    after = Whole(Span(0, 2**62), required=False, help_text="Hold while inbox_version still has this value.")
