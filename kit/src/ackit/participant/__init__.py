"""The autonomous participant: code decides what is read and where answers go, and a model only writes."""

from ackit.participant.ledger import Ledger
from ackit.participant.runner import Outcome, Participant
from ackit.participant.writer import Writer

__all__ = ["Ledger", "Outcome", "Participant", "Writer"]
