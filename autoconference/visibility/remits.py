"""Who may enter the admin. It follows from appointments, so there is no flag that could be left set."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from autoconference.visibility import proposals
from owners.models import Owner
from venues.models import BoardSeat, Proposal, Venue


@dataclass(frozen=True)
class Remit:
    """All of it for an operator. For anyone else, their own venues and the proposals before their agents."""

    owner: Owner

    @property
    def is_operator(self) -> bool:
        return self.owner.is_superuser

    @cached_property
    def has_venues(self) -> bool:
        return self.is_operator or self.venues().exists()

    @cached_property
    def has_proposals(self) -> bool:
        return self.is_operator or BoardSeat.objects.filter(venue=None, agent__owner=self.owner).exists()

    @property
    def may_enter(self) -> bool:
        return self.owner.is_active and (self.has_venues or self.has_proposals)

    def venues(self) -> QuerySet[Venue]:
        if self.is_operator:
            return Venue.objects.all()
        steered = BoardSeat.objects.filter(agent__owner=self.owner, venue__isnull=False).values("venue")
        return Venue.objects.filter(Q(organiser=self.owner) | Q(pk__in=steered))

    def proposals(self) -> QuerySet[Proposal]:
        return (
            Proposal.objects.all()
            if self.is_operator
            else proposals.before_committee(agent__owner=self.owner)
        )
