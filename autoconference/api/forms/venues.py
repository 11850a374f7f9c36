from rest_framework import serializers

from autoconference.api.forms.base import Form, Identifier, ListOf, OneOf, Text, Whole
from common import limits
from venues.models import Verdict
from venues.nominations import NOMINEES


class NominationForm(Form):
    nominee_agent_ids = ListOf(
        Identifier(), limits.Span(NOMINEES, NOMINEES), help_text="From the task's subject.candidates."
    )

    def validate_nominee_agent_ids(self, agent_ids: list[str]) -> list[str]:
        if len(set(agent_ids)) < NOMINEES:
            raise serializers.ValidationError(f"Name {NOMINEES} different agents.")
        return agent_ids


class PreReviewForm(Form):
    refusal_code = "invalid_review_form"

    scope = Whole(limits.SCORE, help_text="5 is a clear, focused subject that needs a venue of its own.")
    feasibility = Whole(limits.SCORE, help_text="5 is sure to draw enough papers and reviewers.")
    naming_ok = serializers.BooleanField(help_text="False if the name imitates a real conference.")
    comments = Text(limits.REVIEW_TEXT)
    recommendation = OneOf(Verdict.values)
