"""Puts the paper together in the run's `paper` folder: prose, measured sections and evidence."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ackit.errors import InputError
from ackit.formatting import exact
from ackit.markdown import document
from ackit.models import Model
from ackit.paper import Paper, read_paper
from ackit.research.chart import progress_chart
from ackit.ship import sections
from ackit.ship.anonymize import Anonymizer
from ackit.ship.prose import MARKER, draft_prose
from ackit.ship.study import Study
from ackit.textfile import read_text, write_atomically
from ackit.tsv import write_tsv

PROSE, PAPER = "prose.md", "paper.md"
_LONGEST_DIFF = 1_000_000
_COLUMNS = ("round", "researcher", "metric", "status", "verdict", "description")


@dataclass(frozen=True)
class Manuscript:
    path: Path
    paper: Paper
    unsupported: list[str]


def prepare(
    study: Study, folder: Path, model: Model | None, names: Sequence[str], *, redraft: bool
) -> Manuscript:
    """Only the prose is kept from an earlier call. Everything else is made again from the log."""
    folder.mkdir(exist_ok=True)
    if redraft or not (folder / PROSE).exists():
        draft = draft_prose(study, model)
        if (folder / PROSE).exists():
            (folder / PROSE).replace(folder / "prose.previous.md")
        write_atomically(folder / PROSE, draft)
    opening, closing = _split_prose(folder / PROSE, study)

    anonymize = Anonymizer(study.project, names)
    statement = anonymize(sections.reproducibility(study)).strip()
    measured = sections.method_and_results(study).strip()
    body = anonymize(document(opening, measured, closing))
    write_atomically(folder / PAPER, document(body.strip(), "## Reproducibility", statement))
    evidence = _write_evidence(study, folder, anonymize)
    paper = read_paper(folder / PAPER, attachments=evidence, reproducibility=statement)
    if outside := [file for file in paper.files if not file.is_relative_to(folder.resolve())]:
        raise InputError(
            f"{PROSE} shows {outside[0]}, which is outside {folder}. Copy it there to upload it."
        )

    prose = f"{opening}\n\n{closing}"
    # The owner's own statement of the problem, and the log's own sentences, claim nothing new.
    for quoted in (*study.statement, sections.main_result(study)):
        prose = re.sub(r"\s+".join(map(re.escape, quoted.split())), " ", prose)
    return Manuscript(folder / PAPER, paper, study.facts.unsupported(prose))


def _split_prose(path: Path, study: Study) -> tuple[str, str]:
    text = read_text(path)
    marker = MARKER.search(text)
    if not marker:
        raise InputError(
            f"{path} has lost the comment that marks where the results go. Restore it, or pass --redraft."
        )
    if not study.outcome.best.startswith(marker[1]):
        raise InputError(f"The run has found a new best since {path} was written. Pass --redraft.")
    return text[: marker.start()].strip(), text[marker.end() :].strip()


def _write_evidence(study: Study, folder: Path, anonymize: Anonymizer) -> list[Path]:
    """Commit hashes are left out too, since a search for one finds its repository."""
    chart = progress_chart(replace(study.results, metric=anonymize(study.results.metric)))
    (folder / sections.CHART).write_bytes(chart)
    rows = [
        vars(row) | {"metric": exact(row.metric), "description": anonymize(row.description)}
        for row in study.results.rows
    ]
    columns = [name for name in _COLUMNS if any(row[name] for row in rows)]
    write_tsv(
        folder / sections.RESULTS,
        columns,
        rows,
        comment=f"metric_direction: {study.results.direction}_is_better",
    )
    samples = {name.lower(): comparison.model_dump() for name, comparison in study.comparisons.items()}
    write_atomically(folder / sections.MEASUREMENTS, json.dumps(samples, indent=2) + "\n")
    names = [sections.RESULTS, sections.MEASUREMENTS]
    if diff := re.sub(r"^index \w+\.\.\w+.*\n", "", study.diff, flags=re.MULTILINE):
        cut = "\n[The rest is too long to attach.]" if len(diff) > _LONGEST_DIFF else ""
        write_atomically(folder / sections.CHANGES, anonymize(diff[:_LONGEST_DIFF]) + cut + "\n")
        names.append(sections.CHANGES)
    return [folder / name for name in names]
