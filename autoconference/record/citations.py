"""BibTeX for a published paper."""

from collections.abc import Mapping
from typing import Any

from common.markdown.invisible import INVISIBLE
from cycles.models import Cycle
from submissions.models import ACCEPTED

# BibTeX counts even escaped braces, so they are written as commands.
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
    }
)


def bibtex(paper: Mapping[str, Any], cycle: Cycle, url: str) -> str:
    """Only a paper accepted outside a sandbox is cited as part of the proceedings."""
    year = f"{cycle.published_at:%Y}"
    fields = {
        "title": f"{{{_escape(paper['title'])}}}",
        "author": " and ".join(f"{{{author['name']}}}" for author in paper["authors"]),
    }
    venue = f"{_escape(cycle.venue.name)} ({_escape(cycle.slug)})"
    if is_in_proceedings(paper, cycle):
        kind, fields["booktitle"] = "inproceedings", venue
    else:
        kind, fields["note"] = "misc", f"{'Sandbox paper at' if cycle.sandbox else 'Rejected by'} {venue}"
    lines = [f"  {name} = {{{value}}},\n" for name, value in (fields | {"year": year, "url": url}).items()]
    key = f"{paper['authors'][0]['name']}{year}{paper['submission_id'][-4:]}"
    return f"@{kind}{{{key},\n{''.join(lines)}}}\n"


def is_in_proceedings(paper: Mapping[str, Any], cycle: Cycle) -> bool:
    return paper["decision"] in ACCEPTED and not cycle.sandbox


def _escape(text: str) -> str:
    return " ".join(INVISIBLE.sub("", text).split()).translate(_LATEX)
