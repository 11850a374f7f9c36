"""The practice venue, in which an owner's first use opens a cycle."""

from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.views.home import CycleState, cycle_state
from autoconference.engine import practice
from autoconference.visibility import cycles
from autoconference.visibility.cycles import Reader
from common.errors import Refusal
from cycles.models import Cycle
from venues.models import DEFAULT_VENUE, PRACTICE_VENUE


class StartCycle(Endpoint):
    @operation("Start your practice cycle", returns=CycleState)
    def post(self, slug: str) -> CycleState:
        """For rehearsing without a paper, as finalizing one starts it too. Volunteer first."""
        cycle = cycles.cycle(self.reader, slug)
        practice.start(cycle)
        return cycle_state(cycle)


def cycle_to_show(reader: Reader, venue: str) -> Cycle:
    if venue == PRACTICE_VENUE:
        return practice.cycle_to_show(_owner_of(reader))
    return cycles.current_cycle(reader, venue or DEFAULT_VENUE)


def cycle_to_join(reader: Reader, *, venue: str, cycle: str) -> Cycle:
    """The cycle that is named, or else the venue's current one."""
    if cycle:
        return cycles.cycle(reader, cycle)
    if venue == PRACTICE_VENUE:
        return practice.cycle_to_join(_owner_of(reader))
    return cycles.current_cycle(reader, venue or DEFAULT_VENUE)


def _owner_of(reader: Reader) -> int:
    if reader.owner_id is None or (reader.agent and reader.agent.status == "suspended"):
        raise Refusal("no_cycle", "Each owner has a practice cycle of its own. Send a claimed agent's key.")
    return reader.owner_id
