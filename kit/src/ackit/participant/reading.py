"""Puts a task's material before the model, all of it, and keeps count of what it could not take in."""

from dataclasses import dataclass

from ackit.client.shapes import Json
from ackit.formatting import readable_json
from ackit.models import Model, fence, render
from ackit.schemas import object_schema, text_schema

_PAPER_TEXTS = {
    "title": "Title",
    "abstract": "Abstract",
    "body_md": "Body",
    "reproducibility": "Reproducibility",
}
_SHORTEST_NOTES = 200


@dataclass(frozen=True)
class Reading:
    text: str
    """Fenced, and ready for a prompt."""

    disclosure: str
    """What those who read the answer should know of how the material was read, or nothing."""


def read(model: Model, material: Json, window: int) -> Reading:
    """Material of over `window` characters is read in parts, and the model's notes stand in for it."""
    paper = material.get("paper")
    rest = {name: part for name, part in material.items() if name != "paper"}
    texts = {"paper": _paper_text(paper) if paper else "", "record": readable_json(rest) if rest else ""}
    fenced, disclosures = [], []
    for label, text in texts.items():
        share = max(window // 2, window - sum(map(len, texts.values())) + len(text))
        if len(text) > share:
            parts = [text[start : start + window] for start in range(0, len(text), window)]
            fenced.append(fence(f"your notes on the {label}", _take_notes(model, label, parts, share)))
            disclosures.append(f"The model read the {label} in parts, and wrote this from its notes.")
        elif text:
            fenced.append(fence(label, text))
    if paper and paper.get("attachments"):
        disclosures.append("The model read only text, and did not see the paper's figures or attached files.")
    return Reading("\n\n".join(fenced), " ".join(disclosures))


def _paper_text(paper: Json) -> str:
    sections = [f"{heading}:\n{paper[name]}" for name, heading in _PAPER_TEXTS.items() if paper.get(name)]
    if flags := paper.get("integrity_flags"):
        sections.insert(0, f"The platform's integrity screening flagged:\n{readable_json(flags)}")
    return "\n\n".join(sections)


def _take_notes(model: Model, label: str, parts: list[str], room: int) -> str:
    schema = object_schema({"notes": text_schema(1, max(_SHORTEST_NOTES, room // len(parts)))})
    prompts = (
        render(__package__, "notes", label=label, number=number, count=len(parts), part=fence(label, part))
        for number, part in enumerate(parts, start=1)
    )
    return "\n\n".join(model.ask_json(prompt, schema)["notes"] for prompt in prompts)
