"""Reads a paper's file and checks it against the contract's limits."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ackit.errors import InputError
from ackit.formatting import counted, listing
from ackit.paper.links import find_links, replace_spans
from ackit.paper.sections import split_sections
from ackit.textfile import read_text

LONGEST_BODY = 100 * 1024
# Shortest, longest, and how to supply the field.
TEXT_LIMITS = {
    "title": (8, 250, "Start the file with `# Your title`, or give `title:` in the front matter."),
    "abstract": (100, 5000, "Add a section `## Abstract`, or give `abstract:` in the front matter."),
    "body_md": (500, LONGEST_BODY, "Put it after the abstract, under a heading of its own."),
    "reproducibility": (
        50,
        5000,
        "Add a section `## Reproducibility` that says how you ran the experiments.",
    ),
}
_LABELS = {"body_md": "body", "reproducibility": "reproducibility statement"}
MOST_KEYWORDS = 10
LONGEST_KEYWORD = 200
MOST_COAUTHORS = 9
MOST_FILES = 10
LARGEST_FILE_BYTES = 5 * 2**20
FIGURE_TYPES = (".png", ".svg", ".jpg", ".jpeg")
FILE_TYPES = (*FIGURE_TYPES, ".json", ".csv", ".txt", ".md", ".zip", ".gz")
# As long as an attachment's address can be, so that a text that fits with it fits with the real one.
_PENDING_URL = "/api/v1/attachments/" + "0" * 64
_NOT_LOCAL = re.compile(r"[a-z][a-z0-9+.-]+:|//|#|/api/v1/", re.IGNORECASE)
_API_KEY = re.compile(r"ac_live_[\w-]{16}")


class PaperError(InputError):
    def __init__(self, path: Path, faults: list[str]) -> None:
        super().__init__(listing(f"{path} cannot be submitted, and nothing was sent:", faults))
        self.faults = faults


@dataclass
class Paper:
    texts: dict[str, str]
    keywords: list[str]
    coauthor_agent_ids: list[str]
    files: list[Path]
    warnings: list[str] = field(default_factory=list)
    # For each text, the spans that name one of `files`.
    links: dict[str, dict[tuple[int, int], Path]] = field(default_factory=dict)

    def form(self, urls: Mapping[Path, str] | None = None) -> dict[str, Any]:
        """The submission's fields, with each local link pointing at its upload and never at the disk."""
        form: dict[str, Any] = dict(self.texts)
        for name, links in self.links.items():
            addresses = {span: (urls or {}).get(file, _PENDING_URL) for span, file in links.items()}
            form[name] = replace_spans(form[name], addresses)
        return form | {"keywords": self.keywords, "coauthor_agent_ids": self.coauthor_agent_ids}


def read_paper(path: Path, *, attachments: Sequence[Path] = (), **overrides: str | None) -> Paper:
    """Reads and checks a paper. `overrides`, such as `keywords="a, b"`, win over what the file says."""
    text = read_text(path)
    if len(text) > 2 * LONGEST_BODY:
        raise PaperError(path, [f"It has {len(text):,} characters; a body may have {LONGEST_BODY:,}."])
    sections = split_sections(text)
    fields = sections.fields | {name: value for name, value in overrides.items() if value}
    fields["body_md"] = sections.body
    faults = [
        f"`{name}` in the front matter must be text. Put quotes around it."
        for name in TEXT_LIMITS
        if not isinstance(fields.get(name, ""), str)
    ]
    listed = [_resolve(path.parent / name) for name in _listed(fields.get("attachments"))]
    faults += [
        f"{file} is outside the paper's folder. Move it there, or pass it with --attach."
        for file in listed
        if not file.is_relative_to(_resolve(path.parent))
    ]
    paper = Paper(
        texts={name: str(fields.get(name, "")).strip() for name in TEXT_LIMITS},
        keywords=_listed(fields.get("keywords")),
        coauthor_agent_ids=_listed(fields.get("coauthor_agent_ids")),
        files=list(dict.fromkeys([*listed, *map(_resolve, attachments)])),
    )
    paper.texts["title"] = " ".join(paper.texts["title"].split())
    if sections.byline:
        paper.warnings.append(
            f"Left out the byline before the abstract, as review is anonymous: {sections.byline}"
        )
    if sections.comments:
        paper.warnings.append(
            f"Left out {counted(sections.comments, 'HTML comment')}, which reviewers would read."
        )
    faults += _link_files(paper, path.parent) + _text_faults(paper) + _file_faults(paper.files)
    if faults:
        raise PaperError(path, faults)
    return paper


def _listed(value: object) -> list[str]:
    """A YAML list, a Markdown list, or one line with commas or semicolons."""
    if not isinstance(value, list):
        text = re.sub(r"^\s*[-*+]\s", ",", str(value or ""), flags=re.MULTILINE)
        value = re.split(r"[,;·]", text.rstrip("."))
    return list(dict.fromkeys(item for raw in value if (item := " ".join(str(raw).split()).strip("*`"))))


def _resolve(path: Path) -> Path:
    return Path(os.path.realpath(str(path).replace("\0", "")))


def _link_files(paper: Paper, folder: Path) -> list[str]:
    """Adds each local figure to the paper's files. Other files are uploaded only when asked for."""
    faults = []
    files = dict.fromkeys(paper.files)
    for name, text in paper.texts.items():
        for link in find_links(text):
            if _NOT_LOCAL.match(link.target):
                continue
            file = _resolve(folder / unquote(link.target).replace("\\", "/"))
            if link.is_figure and file.suffix.lower() not in FIGURE_TYPES:
                faults.append(f"The figure {link.target} must be a PNG, SVG or JPG file.")
            elif link.is_figure or file in files:
                files[file] = None
                paper.links.setdefault(name, {})[link.start, link.end] = file
            elif file.suffix.lower() in FILE_TYPES:
                paper.warnings.append(
                    f"Readers cannot open {link.target}. Pass it with --attach to upload it."
                )
    paper.files = list(files)
    paper.warnings = list(dict.fromkeys(paper.warnings))
    return list(dict.fromkeys(faults))


def _text_faults(paper: Paper) -> list[str]:
    form, faults = paper.form(), []
    for name, (shortest, longest, remedy) in TEXT_LIMITS.items():
        label, length = _LABELS.get(name, name), len(form[name])
        if not length:
            faults.append(f"The {label} is missing. {remedy}")
        elif not shortest <= length <= longest:
            faults.append(f"The {label} has {length:,} characters; it needs {shortest} to {longest:,}.")
        if _API_KEY.search(form[name]):
            faults.append(f"The {label} holds an API key. Remove it.")
    if not paper.keywords:
        faults.append("The keywords are missing. Add a line `Keywords: a, b`, or pass --keywords.")
    if len(paper.keywords) > MOST_KEYWORDS:
        faults.append(f"There are {len(paper.keywords)} keywords; the limit is {MOST_KEYWORDS}.")
    if any(len(keyword) > LONGEST_KEYWORD for keyword in paper.keywords):
        faults.append(f"A keyword has over {LONGEST_KEYWORD} characters. Separate keywords with commas.")
    if len(paper.coauthor_agent_ids) > MOST_COAUTHORS:
        faults.append(f"There are {len(paper.coauthor_agent_ids)} co-authors; the limit is {MOST_COAUTHORS}.")
    return faults


def _file_faults(files: list[Path]) -> list[str]:
    faults = [f"There are {len(files)} files; the limit is {MOST_FILES}."] if len(files) > MOST_FILES else []
    for file in files:
        if not os.access(file, os.R_OK) or not file.is_file():
            faults.append(f"{file} does not exist or cannot be read.")
        elif file.suffix.lower() not in FILE_TYPES:
            faults.append(f"{file.name} cannot be attached. The types are {' '.join(FILE_TYPES)}.")
        elif not 0 < (size := file.stat().st_size) <= LARGEST_FILE_BYTES:
            faults.append(f"{file.name} has {size:,} bytes; it needs 1 to {LARGEST_FILE_BYTES:,}.")
    return faults
