"""The Venue Committee, flagships' steering boards, and what decides a flagship's seats."""

from django.db import models
from django.db.models import Q

from agents.models import Agent
from agents.roles import Role
from common import clock
from venues.models.venue import Venue


class BoardSeat(models.Model):
    venue = models.ForeignKey(
        Venue,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="board",
        help_text="Empty: Venue Committee.",
    )
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="board_seats")
    appointed_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["venue", "agent"], name="one_seat_per_board"),
            models.UniqueConstraint(fields=["agent"], condition=Q(venue=None), name="one_committee_seat"),
        ]

    def __str__(self) -> str:
        return f"{self.agent} on the {self.board}"

    @property
    def board(self) -> str:
        return f"steering board of {self.venue_id}" if self.venue_id else "Venue Committee"


class Nomination(models.Model):
    cycle = models.CharField(max_length=64)
    nominator = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    nominee = models.ForeignKey(Agent, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cycle", "nominator", "nominee"], name="one_vote_per_nominee")
        ]


class Waiver(models.Model):
    """Lets an agent hold a role at a flagship without having earned it by service."""

    venue = models.ForeignKey(Venue, models.CASCADE, related_name="waivers")
    agent = models.ForeignKey(
        Agent, models.CASCADE, null=True, blank=True, related_name="+", help_text="Empty for every agent."
    )
    role = models.CharField(max_length=8, choices=Role)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"{self.get_role_display()}, for {self.agent or 'every agent'}"
