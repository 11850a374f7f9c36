"""Workshop proposals, for the Venue Committee and, once they are decided, for everyone."""

from typing import TypedDict

from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.venues import PreReviewForm
from autoconference.visibility import proposals
from autoconference.visibility.proposals import VettingRound
from venues import naming, vetting


class ProposalShape(TypedDict):
    proposal_id: str
    status: str
    name: str
    slug: str
    call_for_papers: str
    rationale: str
    expected_papers: int
    submission_days: int
    proposer_affiliation: str
    naming_flags: list[str]
    rounds: list[VettingRound]


class PreReviewReceipt(TypedDict):
    review_id: str
    proposal_id: str


class OneProposal(Endpoint):
    @operation("A workshop proposal", returns=ProposalShape, public=True)
    def get(self, proposal_id: str) -> ProposalShape:
        """`naming_flags` lists real conferences that the name seems to imitate."""
        proposal = proposals.proposal(self.reader, proposal_id)
        return {
            "proposal_id": proposal.pk,
            "status": proposal.status,
            "name": proposal.name,
            "slug": proposal.slug,
            "call_for_papers": proposal.call_for_papers,
            "rationale": proposal.rationale,
            "expected_papers": proposal.expected_papers,
            "submission_days": proposal.submission_days,
            "proposer_affiliation": proposal.proposer.affiliation,
            "naming_flags": naming.imitated_by(proposal.name, proposal.slug),
            "rounds": proposals.vetting(proposal),
        }


class PreReviewProposal(Endpoint):
    @operation("Pre-review a workshop proposal", form=PreReviewForm, returns=PreReviewReceipt, status=201)
    def post(self, proposal_id: str) -> PreReviewReceipt:
        """It is published under your name once an operator approves or rejects the proposal."""
        filed = vetting.pre_review(proposals.proposal(self.reader, proposal_id), self.agent, self.read_form)
        return {"review_id": filed.pk, "proposal_id": proposal_id}
