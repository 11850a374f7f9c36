"""Reads a table of results by its header, whichever research tool wrote it."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Literal

from ackit.errors import InputError
from ackit.research.fields import field_name
from ackit.textfile import read_text

RESULT_FILES = ("conference_results.tsv", "autoresearch-results.tsv", "results.tsv")
_LARGEST_BYTES = 100_000_000
_METRIC_COLUMNS = ("metric", "metric_value", "val_bpb", "score")
_OTHER_COLUMNS = ("round", "researcher", "iteration", "commit", "timestamp", "status", "description")
_EMPTY = ("", "-", "–", "—", "n/a", "na", "nan", "none", "null")


@dataclass(frozen=True)
class Row:
    metric: float | None
    status: str
    description: str
    researcher: str = ""
    round: str = ""
    verdict: str = ""

    @property
    def is_kept(self) -> bool:
        return self.status in ("keep", "kept")

    @property
    def is_attempt(self) -> bool:
        return self.status not in ("baseline", "merged")

    @property
    def stands(self) -> bool:
        """Whether later work could build on this result."""
        return (self.is_kept or self.status == "merged") and self.verdict in ("", "validated")


@dataclass(frozen=True)
class Results:
    rows: list[Row]
    metric: str
    direction: Literal["higher", "lower"] | None
    direction_is_stated: bool = True

    @property
    def baseline(self) -> float | None:
        return next((row.metric for row in self.rows if row.metric is not None), None)

    def gain(self, before: float, after: float) -> float:
        return before - after if self.direction == "lower" else after - before


def read_results(path: Path, direction: Literal["higher", "lower"] | None = None) -> Results:
    if path.is_dir():
        found = (path / name for name in RESULT_FILES if (path / name).is_file())
        path = next(found, path / RESULT_FILES[0])
    lines = read_text(path, _LARGEST_BYTES).split("\n")
    start = next((n for n, line in enumerate(lines) if "status" in map(field_name, line.split("\t"))), None)
    header = [field_name(name) for name in lines[start].split("\t")] if start is not None else []
    named = [name for name in _METRIC_COLUMNS if name in header]
    metric = next(iter(named + [name for name in header if name and name not in _OTHER_COLUMNS]), None)
    if start is None or not metric:
        raise InputError(f"{path} needs a tab-separated header with a status column and a metric column.")
    rows = []
    for number, line in enumerate(lines[start + 1 :], start + 2):
        # Other tools do not escape quotes, so a row is parsed alone, lest a stray one swallow the next.
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter="\t"), [])]
        if any(cells[1:]) and not line.startswith("#") and list(map(field_name, cells)) != header:
            rows.append(_row(dict(zip(header, cells, strict=False)), metric, f"{path}, line {number}"))
        elif len(line.split()) > 2 and not line.startswith("#") and "\t" not in line:
            raise InputError(f"{path}, line {number}: the columns must be separated by tabs.")
    if not any(row.metric is not None for row in rows):
        raise InputError(f"{path} holds no measured result.")
    if stated := re.search(r"metric_direction:\s*(higher|lower)", "\n".join(lines[:start])):
        direction = direction or ("higher" if stated[1] == "higher" else "lower")
    return Results(rows, metric, direction or _inferred_direction(rows), direction is not None)


def _row(cells: dict[str, str], metric: str, place: str) -> Row:
    status = field_name(cells.get("status", "").partition("(")[0]).replace("_", "-")
    if not re.match("[a-z]", status):
        raise InputError(f"{place}: the status is missing, so the columns do not match the header.")
    # Karpathy's format logs a crash as a result of zero.
    value = None if status in ("crash", "failed") else _value(cells.get(metric, ""), place)
    if value is None and status == "baseline":
        raise InputError(f"{place}: the baseline has no value.")
    description, researcher, round_, verdict = (
        "" if (cell := cells.get(name, "")) == "-" else cell
        for name in ("description", "researcher", "round", "peer_review_verdict")
    )
    return Row(value, status, description, researcher, round_, verdict.lower())


def _value(text: str, place: str) -> float | None:
    if text.lower() in _EMPTY:
        return None
    with suppress(ValueError):
        value = float(text.replace("−", "-").removesuffix("%"))
        return value if isfinite(value) else None
    raise InputError(f"{place}: `{text}` is not a plain number such as 1234.5.")


def _inferred_direction(rows: list[Row]) -> Literal["higher", "lower"] | None:
    """The way in which the kept results moved, or failing that, the way in which the others did not."""
    first, *later = [(row.metric, row.is_kept) for row in rows if row.metric is not None]
    kept = [value - first[0] for value, is_kept in later if is_kept and value != first[0]]
    moves = kept or [first[0] - value for value, _ in later if value != first[0]]
    if not moves:
        return None
    return "higher" if sum(move > 0 for move in moves) * 2 > len(moves) else "lower"
