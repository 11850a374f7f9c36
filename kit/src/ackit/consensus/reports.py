"""A consensus as text for people and as data for programs."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict

from ackit.consensus.council import Consensus
from ackit.consensus.findings import Group
from ackit.formatting import one_line
from ackit.journal import Payload
from ackit.markdown import document, verbatim

_HEADINGS = {
    "all": "High priority: all agree",
    "majority": "Medium priority: a majority",
    "minority": "Consider: a minority",
    "one": "Consider: one model",
}


def report(merged: Consensus) -> str:
    """Plain text. Whatever a model wrote is indented, so it cannot pass for a heading."""
    blocks = (f"{title}\n{textwrap.indent(text, '  ')}" for title, text in _sections(merged))
    return "\n\n".join([_headline(merged), *blocks])


def markdown_report(merged: Consensus) -> str:
    """The same as `report`, followed by what each member said at each stage."""
    sections = [*_sections(merged), *_opinions(merged)]
    return document(
        "# Consensus", _headline(merged), *(f"## {title}\n\n{verbatim(text)}" for title, text in sections)
    )


def as_data(merged: Consensus) -> Payload:
    return {
        "has_critical": merged.has_critical,
        "members": merged.members,
        "answered": merged.answered,
        "findings": [
            {
                "severity": group.lead.severity,
                "agreement": group.agreement(merged.answered),
                "members": group.members,
                "description": group.lead.description,
                "file": group.lead.file,
                "line": group.lead.line,
                "reports": list(map(asdict, group.findings)),
            }
            for group in merged.groups
        ],
        "chair": merged.ruling,
        "answers": {member: opinion["answer"] for member, opinion in merged.stages[-1].items()},
        "failures": list(map(asdict, merged.failures)),
    }


def _headline(merged: Consensus) -> str:
    critical = sum(group.lead.severity == "critical" for group in merged.groups)
    return (
        f"{merged.answered} of {len(merged.members)} models answered. "
        f"Findings: {len(merged.groups)}, of which {critical} critical."
    )


def _sections(merged: Consensus) -> Iterator[tuple[str, str]]:
    if ruling := merged.ruling:
        yield f"Recommendation ({ruling['confidence']} confidence)", ruling["recommendation"]
        for name in ("agreements", "disagreements"):
            if ruling[name]:
                yield name.capitalize(), "\n".join(f"- {one_line(point)}" for point in ruling[name])
    else:
        for member, opinion in merged.stages[-1].items():
            yield f"Member {member} (no chair could merge the answers)", opinion["answer"]
    for agreement, heading in _HEADINGS.items():
        if groups := [group for group in merged.groups if group.agreement(merged.answered) == agreement]:
            yield heading, "\n".join(map(_entry, groups))
    if merged.failures:
        yield (
            "Failures",
            "\n".join(f"- {failed.stage}: {one_line(failed.error)}" for failed in merged.failures),
        )


def _entry(group: Group) -> str:
    """Other wordings stay visible, in case the merge was wrong."""
    lead = group.lead
    members = ", ".join(map(str, group.members))
    others = dict.fromkeys(
        found.description for found in group.findings if found.description != lead.description
    )
    first = one_line(f"- [{lead.severity}] {lead.place} {lead.description} (by {members})")
    return "\n".join([first, *(f"  also: {one_line(description)}" for description in others)])


def _opinions(merged: Consensus) -> Iterator[tuple[str, str]]:
    yield "Members", "\n".join(f"{member}. {one_line(name)}" for member, name in merged.members.items())
    for number, opinions in enumerate(merged.stages):
        for member, opinion in opinions.items():
            parts = [opinion.get("rebuttal"), opinion["answer"]]
            parts += (f"[{found['severity']}] {found['description']}" for found in opinion["findings"])
            stage = f"after debate round {number}" if number else "alone"
            yield f"Member {member}, {stage}", "\n\n".join(filter(None, parts))
