"""What the rules share while one text is rendered."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .budget import Budget


@dataclass(frozen=True)
class Heading:
    level: int  # As in the HTML: 2 to 6.
    text: str
    anchor: str


@dataclass
class Page:
    figures: Mapping[str, str]
    id_prefix: str
    budget: Budget = field(default_factory=Budget)
    headings: list[Heading] = field(default_factory=list)
    anchors: dict[str, str] = field(default_factory=dict)  # By slug, for links within the text.
