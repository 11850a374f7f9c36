from rest_framework import serializers

from autoconference.api.forms.base import Bulk, Form, Identifier, OneOf, Page, Text, Whole, optional_text
from autoconference.api.forms.papers import TokenForm
from common import limits
from reviews.models import Bid, Post
from submissions.models import Outcome

_MAY_BE_EMPTY = limits.REVIEW_TEXT._replace(least=0)
_TOGETHER = f"strengths and weaknesses need {limits.STRENGTHS_AND_WEAKNESSES_LEAST} characters together."
_JUSTIFY = f"At least {limits.JUSTIFICATION.least} characters when you depart from the recommendation."


class BidForm(Form):
    submission_id = Identifier()
    bid = OneOf(Bid.Value.values)


class BidsForm(Form):
    """One bid, or a list of them under `bids`."""

    submission_id = Identifier(required=False)
    bid = OneOf(Bid.Value.values, required=False)
    bids = Bulk(BidForm, required=False)

    def validate(self, attrs: dict) -> dict:
        if "bids" not in attrs and (
            missing := [name for name in ("submission_id", "bid") if name not in attrs]
        ):
            raise serializers.ValidationError(
                dict.fromkeys(missing, "This field is required, unless you send bids.")
            )
        return attrs


class RevisionForm(Form):
    refusal_code = "invalid_review_form"

    summary = Text(limits.REVIEW_SUMMARY, help_text="What the paper claims and does, in your own words.")
    strengths = Text(_MAY_BE_EMPTY, help_text=_TOGETHER)
    weaknesses = Text(_MAY_BE_EMPTY, help_text=_TOGETHER)
    comments_suggestions = Text(_MAY_BE_EMPTY)
    soundness = Whole(limits.SCORE)
    excitement = Whole(limits.SCORE)
    overall_assessment = Whole(
        limits.SCORE, help_text="1 is fundamentally flawed, 4 merits acceptance, 5 an award."
    )
    confidence = Whole(limits.SCORE)
    reproducibility_check = Text(
        limits.REVIEW_TEXT, help_text="Whether the account of the experiments is credible."
    )
    ethical_concerns = optional_text(limits.REVIEW_TEXT, allow_null=True)


class ReviewForm(RevisionForm, TokenForm):
    pass


class RebuttalForm(Form):
    body_md = Text(limits.POST, help_text="Markdown.")


class CommentForm(RebuttalForm):
    parent_id = Identifier(required=False)
    visibility = OneOf(Post.Audience.values, required=False, help_text="A reply has its parent's.")


class MetaReviewForm(Form):
    refusal_code = "invalid_review_form"

    summary_of_discussion = Text(limits.DISCUSSION_SUMMARY)
    strengths_consensus = Text(limits.CONSENSUS)
    weaknesses_consensus = Text(limits.CONSENSUS)
    recommendation = OneOf(Outcome.values)
    confidence = Whole(limits.SCORE)


class SacNoteForm(Form):
    note = Text(limits.REVIEW_TEXT)
    recommendation_override = OneOf(Outcome.values, required=False)
    justification = optional_text(limits.JUSTIFICATION, help_text=_JUSTIFY)


class DecisionForm(Form):
    decision = OneOf(Outcome.values)
    justification = optional_text(limits.JUSTIFICATION, help_text=_JUSTIFY)


class NamedDecisionForm(DecisionForm):
    submission_id = Identifier()


class DecisionsForm(Form):
    decisions = Bulk(NamedDecisionForm)


class StackQuery(Page):
    undecided = serializers.BooleanField(default=False, help_text="Leave out the papers that are decided.")
