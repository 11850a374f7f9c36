"""Tries a run's settings once, before any agent is paid to work under them."""

import secrets
import time
from pathlib import Path

from ackit.formatting import rounded
from ackit.models import Model, fence, render
from ackit.research.baseline import starting_point
from ackit.research.bench import Bench
from ackit.research.config import Experiment
from ackit.research.noise import noise_margin
from ackit.research.worktrees import Project, worktrees
from ackit.schemas import ANY_TEXT, object_schema, one_of

_MOST_LISTED_FILES = 500
_PROPOSAL = object_schema(
    dict.fromkeys(("scope", "metric", "verify", "guard"), ANY_TEXT) | {"direction": one_of("higher", "lower")}
)


def propose_settings(model: Model, goal: str) -> dict[str, str]:
    files = Project.at(Path.cwd()).files("HEAD")[:_MOST_LISTED_FILES]
    prompt = render("ackit.research", "plan", goal=goal, files=fence("file names", "\n".join(files)))
    return {name: value for name, value in model.ask_json(prompt, _PROPOSAL).items() if value}


def dry_run(experiment: Experiment) -> list[str]:
    """Measures the baseline as a run would, and returns what the user should know before starting one."""
    base = starting_point(Path.cwd(), experiment)["base"]
    project, scope = Project.at(Path.cwd()), experiment.editable
    files = project.files(base)
    with worktrees(project, secrets.token_hex(4), 1, experiment.link) as (tree,):
        started = time.monotonic()
        baseline = Bench(tree, experiment).baseline(base, experiment.noise_runs).measurement
        seconds = time.monotonic() - started
    lines = [f"Files in scope: {sum(map(scope.allows, files))} of {len(files)}"]
    if withheld := scope.withheld(files):
        lines.append(f"Read-only, because it judges the work: {', '.join(withheld)}")
    lines.append(
        f"Baseline: {rounded(baseline.mean)} (runs: {len(baseline.values)}; {seconds:.1f} s with the checks)"
    )
    if baseline.spread:
        margin = noise_margin(baseline.values, baseline.values, baseline.values)
        lines.append(f"Noise: ± {rounded(baseline.spread)}. A gain counts from about {margin:.2g}.")
    elif len(baseline.values) > 1:
        lines.append("Noise: none seen")
    return lines
