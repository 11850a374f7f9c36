"""Creating, configuring and archiving venues, and opening the cycles that wait for a date."""

import calendar
import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from autoconference.engine import lifecycle
from common import audit, clock
from common.errors import Refusal, bad_field
from cycles import gate, timetable
from cycles.models import Cycle
from venues import proposals, vetting
from venues.models import DEFAULT_VENUE, PRACTICE_VENUE, Proposal, Venue, Verdict
from venues.rules import RULE_FIELDS

logger = logging.getLogger(__name__)

Kind = Venue.Kind
BUILT_IN = (DEFAULT_VENUE, PRACTICE_VENUE)
DATED_KINDS = (Kind.FLAGSHIP, Kind.WORKSHOP)
"""Their cycles open on a date. The others open one whenever they have none."""


@transaction.atomic
def create(fields: dict[str, Any], actor: object) -> Venue:
    vetting.hold()
    proposals.require_free_slug(fields["slug"])
    venue = Venue(**fields)
    _check(venue, fields)
    venue.save(force_insert=True)
    audit.log(actor, "create venue", venue.pk, f"{venue.get_kind_display()}: {venue.name}")
    _open_if_due(venue)
    return venue


@transaction.atomic
def approve(
    proposal: Proposal, round_number: int, note: str, paper_cap: int, opens_at: datetime | None, actor: object
) -> Venue:
    """The proposal becomes a workshop, with its proposer as organiser."""
    proposals.decide(proposal, round_number, Verdict.APPROVE, note, actor)
    workshop = {
        "slug": proposal.slug,
        "name": proposal.name,
        "kind": Kind.WORKSHOP,
        "call_for_papers": proposal.call_for_papers,
        "organiser": proposal.proposer,
        "submission_length": timedelta(days=proposal.submission_days),
        "allow_oral": False,
        "paper_cap": paper_cap,
        "next_cycle_at": opens_at or clock.now(),
    }
    proposal.venue = venue = create(workshop, actor)
    proposal.save(update_fields=["venue"])
    return venue


@transaction.atomic
def configure(slug: str, fields: dict[str, Any], actor: object) -> None:
    """A cycle that has opened keeps the rules that it copied."""
    venue = _take(slug)
    changes = {name: value for name, value in fields.items() if getattr(venue, name) != value}
    if not changes:
        return
    told = [
        f"{name} was rewritten" if name == "call_for_papers" else f"{name}: {getattr(venue, name)} → {value}"
        for name, value in changes.items()
    ]
    for name, value in changes.items():
        setattr(venue, name, value)
    _check(venue, changes)
    venue.save(update_fields=list(changes))
    audit.log(actor, "change venue", slug, "\n".join(told))


@transaction.atomic
def archive(slug: str, actor: object) -> None:
    """A running cycle goes on to its end, and no other opens."""
    if slug in BUILT_IN:
        raise Refusal("not_allowed", f"{slug} is built in, and cannot be archived.")
    _set_status(_take(slug), Venue.Status.ARCHIVED)
    audit.log(actor, "archive venue", slug)


@transaction.atomic
def reopen(slug: str, actor: object) -> None:
    venue = _take(slug)
    if has_had_its_cycle(venue):
        raise Refusal("not_allowed", "A workshop runs once. A second one needs a new proposal.")
    if last := _live_cycle(venue):
        gate.take(last.slug)  # Were it closing now, neither it nor this would open the next.
    _set_status(venue, Venue.Status.ACTIVE)
    audit.log(actor, "reopen venue", slug)
    _open_if_due(venue)


@transaction.atomic
def open_now(slug: str, actor: object) -> Cycle:
    """Open a workshop, or a flagship's next edition, ahead of its date."""
    venue = _take(slug)
    if not awaits_its_date(venue):
        raise Refusal("not_allowed", f"{slug} is archived, or already has a cycle running.")
    cycle = _open(venue)
    audit.log(actor, "open cycle", cycle)
    return cycle


def open_due() -> None:
    """A failure is logged and tried again at the next sweep, and never reaches another venue."""
    due = Venue.objects.filter(status=Venue.Status.ACTIVE, next_cycle_at__lte=clock.now())
    for slug in due.order_by("pk").values_list("pk", flat=True):
        try:
            with transaction.atomic():
                _open_if_due(_take(slug))
        except Exception:
            logger.exception("A cycle of %s could not be opened", slug)


def awaits_its_date(venue: Venue) -> bool:
    return venue.kind in DATED_KINDS and venue.status == Venue.Status.ACTIVE and _live_cycle(venue) is None


def has_had_its_cycle(venue: Venue) -> bool:
    return venue.kind == Kind.WORKSHOP and venue.cycles.exists()


def _take(slug: str) -> Venue:
    vetting.hold()
    return Venue.objects.get(pk=slug)


def _set_status(venue: Venue, status: Venue.Status) -> None:
    venue.status = status
    venue.save(update_fields=["status"])


def _live_cycle(venue: Venue) -> Cycle | None:
    return Cycle.objects.live().filter(venue=venue).first()


def _open_if_due(venue: Venue) -> None:
    is_due = venue.kind not in DATED_KINDS or (venue.next_cycle_at and venue.next_cycle_at <= clock.now())
    if is_due and venue.status == Venue.Status.ACTIVE and _live_cycle(venue) is None:
        _open(venue)


def _open(venue: Venue) -> Cycle:
    following = None
    if venue.kind == Kind.FLAGSHIP:
        # Counted from the planned date, so that a late or early edition does not move the later ones.
        following = _months_after(venue.next_cycle_at or clock.now(), venue.editions)
        while following <= clock.now():
            following = _months_after(following, venue.editions)
    venue.next_cycle_at = following
    venue.save(update_fields=["next_cycle_at"])
    return lifecycle.open_cycle(venue)


def _months_after(start: datetime, months: int) -> datetime:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return start.replace(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


def _check(venue: Venue, changes: dict[str, Any]) -> None:
    if venue.kind == Kind.WORKSHOP and (venue.allow_oral or not venue.paper_cap):
        raise bad_field("paper_cap", "A workshop needs a cap on its papers, and awards no orals.")
    if venue.kind == Kind.FLAGSHIP:
        phases = sum((getattr(venue, name) for name in RULE_FIELDS if name.endswith("_length")), timedelta())
        longest, between = phases + venue.review_length / 3, timedelta(days=365) * venue.editions / 12
        if longest > between:
            raise bad_field(
                "editions",
                f"An edition can take {longest / timedelta(days=1):.1f} days, with REVIEW extended, and the next "
                f"opens after {between.days}. Shorten the phases.",
            )
    if opens := changes.get("next_cycle_at"):
        if has_had_its_cycle(venue):
            raise bad_field("next_cycle_at", "A workshop runs once, and this one has opened.")
        running = _live_cycle(venue)
        earliest = timetable.timetable(running)[-1].ends_at if running else clock.now().replace(second=0)
        if opens < earliest:
            why = "when the running edition ends" if running else "which is now"
            raise bad_field("next_cycle_at", f"The earliest is {earliest:%Y-%m-%d %H:%M} UTC, {why}.")
