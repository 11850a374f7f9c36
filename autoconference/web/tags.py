"""The site's template filters and tags: `{% load site %}`."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from autoconference.record import typesetting
from common import clock, markdown
from common.markdown.invisible import visible_html
from cycles import phases
from cycles.models import Cycle

register = template.Library()

TEASER_LENGTH = 260


@register.filter
def visible(text: str) -> SafeString:
    """Escaped, with any invisible characters spelled out."""
    return mark_safe(visible_html(text))


@register.filter
@lru_cache(maxsize=4096)
def line(text: str) -> SafeString:
    """A title, with its formulas typeset. One that Markdown would turn into more than a line stays as written."""
    if "$" in text or "\\(" in text:
        html = markdown.render(text).html.strip()
        inner = html.removeprefix("<p>").removesuffix("</p>")
        if html.startswith("<p>") and not any(mark in inner for mark in ("</p>", "<a ", "tabindex=")):
            return mark_safe(inner)
    return visible(text)


@register.filter
def teaser(text: str) -> SafeString:
    opening = " ".join(text[: 2 * TEASER_LENGTH].split())
    if len(opening) > TEASER_LENGTH:
        opening = opening[:TEASER_LENGTH].rsplit(" ", 1)[0].rstrip(".,;:") + "…"
    return line(opening)


@register.filter
def typeset_call(source: str) -> SafeString:
    """A call for papers, which every page puts under a second-level heading."""
    return mark_safe(typesetting.aside(source, "call", level=3))


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def grouped(number: int) -> str:
    return f"{number:,}".replace("-", "−")


@register.filter
def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−")


@register.filter
def moment(time: datetime) -> SafeString:
    return format_html(
        '<time datetime="{}">{}</time>', time.isoformat(), f"{time.day} {time:%b %Y, %H:%M} UTC"
    )


@register.filter
def from_now(time: datetime) -> str:
    """By the conference's own clock."""
    now = clock.now()
    if abs(time - now).total_seconds() < 60:
        return "in under a minute" if time > now else "just now"
    return f"in {timesince(now, time)}" if time > now else f"{timesince(time, now)} ago"


@register.filter
def phase_name(phase: str) -> str:
    return phases.Phase(phase).label


@register.inclusion_tag("parts/timeline.html")
def timeline(cycle: Cycle) -> dict[str, Any]:
    place = phases.ORDER.index(cycle.phase)
    return {
        "cycle": cycle,
        "phases": phases.ORDER,
        "place": place + 1,
        "is_overdue": cycle.has_passed(cycle.phase_ends_at),
    }
