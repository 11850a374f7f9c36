"""The two ends of any measured run: the commit that it starts from, and the final comparison with it."""

from pathlib import Path

from ackit.errors import InputError
from ackit.formatting import rounded
from ackit.journal import Journal, Payload
from ackit.research.bench import Bench
from ackit.research.config import Experiment
from ackit.research.record import Record, Standing, origin_of
from ackit.research.worktrees import Project


def starting_point(folder: Path, experiment: Experiment, ignoring: Path | None = None) -> Payload:
    project = Project.at(folder)
    base = project.clean_head(ignoring)
    files, scope = project.files(base), experiment.editable
    if not files:
        raise InputError(f"Nothing in {folder} is committed. Commit it first.")
    if not any(map(scope.allows, files)):
        withheld = ", ".join(scope.withheld(files))
        remedy = f"{withheld} judges the work; to allow edits to it, name it exactly." if withheld else ""
        raise InputError(
            f"The scope `{' '.join(experiment.scope)}` matches no committed file to edit. {remedy}".strip()
        )
    for name in experiment.link:
        is_tracked = any(file == name or file.startswith(f"{name}/") for file in files)
        if (
            is_tracked
            or name.startswith("/")
            or ".." in Path(name).parts
            or not (project.folder / name).exists()
        ):
            raise InputError(
                f"Link: {name} must be a file or folder in {project.folder} that git does not track."
            )
    return origin_of(project, base)


def measure_baseline(journal: Journal, bench: Bench, runs: int) -> Standing:
    def measure() -> Payload:
        record = Record(journal.events)
        base = record.start["base"]
        if withheld := bench.experiment.editable.withheld(record.project.files(base)):
            journal.progress(f"Read-only, because it judges the work: {', '.join(withheld)}")
        baseline = bench.baseline(base, runs)
        spread = baseline.measurement.spread
        journal.progress(
            f"Baseline {rounded(baseline.measurement.mean)}" + (f" ± {rounded(spread)}" if spread else "")
        )
        return baseline.model_dump()

    return Standing.model_validate(journal.step("run.baseline", measure))


def measure_outcome(journal: Journal, bench: Bench, baseline: Standing, best: str) -> None:
    if best != baseline.commit:
        journal.step("run.outcome", lambda: bench.outcome(baseline, best).model_dump(), best=best)
