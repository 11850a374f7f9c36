"""Puts a paper together from one topic and one technique. Its quality is the number of merits that it has."""

import math
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from autoconference.simulation.script.phrasebook import LINES, MERITS, TECHNIQUES, Topic, Voice

FIGURE_FILE = "figure-1.svg"
BUDGETS = (10, 20, 30, 40, 50, 75, 100)
_LINES = LINES["paper"]


@dataclass(frozen=True)
class Paper:
    form: dict[str, Any]
    figure: bytes | None = None
    """The body links to it as `FIGURE_FILE`."""


def compose(topic: Topic, skill: float, random: Random) -> Paper:
    """`skill` is the chance of having each merit."""
    technique = random.choice(TECHNIQUES)
    merits = {merit for merit in MERITS if random.random() < skill}
    name, budget = random.choice(_LINES["name"]), random.choice(BUDGETS[1:4])
    rival = topic.baseline if "baseline" in merits else "Random choice"
    theirs = [random.uniform(45, 70) for _ in topic.tasks]
    ours = [score + random.uniform(0.5, 2 + len(merits)) for score in theirs]
    say = Voice(
        random,
        **{**vars(topic), **technique, "name": name},
        topic=topic.name,
        Topic=topic.title,
        Item=topic.item.title(),
        technique=technique["name"],
        Technique=technique["title"],
        budget=budget,
        gain=f"{fmean(ours) - fmean(theirs):.1f}",
    )
    merit = {key: say(MERITS[key]["section"]) if key in merits else "" for key in MERITS}
    rows = {rival: theirs, f"**{name}** (ours)": ours}
    blocks = [
        say(_LINES["notice"]),
        "## Introduction",
        say(_LINES["introduction"]),
        say(_LINES["contribution"]),
        "## Method",
        say(_LINES["method"]),
        merit["code"],
        "## Experiments",
        " ".join(filter(None, [say(_LINES["experiments"]), merit["baseline"], merit["spread"]])),
        _table(topic.tasks, rows, random if "spread" in merits else None),
        f"![Mean {topic.metric} by budget, for {name} and {rival.lower()}. Made-up data.]({FIGURE_FILE})",
        say(_LINES["finding"]),
        merit["ablation"],
        merit["limits"],
        "## Conclusion",
        say(_LINES["conclusion"]),
        f"[^1]: {say(_LINES['footnote'])}",
    ]
    form = {
        "title": say(_LINES["title"]),
        "abstract": say(_LINES["abstract"]),
        "body_md": "\n\n".join(filter(None, blocks)) + "\n",
        "keywords": [*random.sample(topic.keywords, 2), technique["name"]],
        "reproducibility": say(_LINES["reproducibility"]),
    }
    return Paper(form, _figure(topic.metric, budget, {name: fmean(ours), rival: fmean(theirs)}))


def _table(tasks: list[str], rows: dict[str, list[float]], noise: Random | None) -> str:
    def cell(score: float) -> str:
        return f"{score:.1f} ± {noise.uniform(0.2, 0.9):.1f}" if noise else f"{score:.1f}"

    lines = [["Method", *tasks, "Mean"], [":--", *["--:"] * (len(tasks) + 1)]]
    lines += [[method, *map(cell, scores), f"{fmean(scores):.1f}"] for method, scores in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _figure(metric: str, budget: int, means: dict[str, float]) -> bytes:
    """One rising curve for each method, which passes through its mean in the table."""
    floor, ceiling = 20, 85

    def x(share: float) -> float:
        return round(64 + 5.4 * share, 1)

    def y(score: float) -> float:
        return round(270 - 3.4 * (score - floor), 1)

    marks = ['<text x="334" y="316" text-anchor="middle">Budget (%). Made-up data.</text>']
    marks.append(f'<text x="20" y="24">{metric.capitalize()} (%)</text>')
    for score in range(floor, ceiling, 20):
        marks.append(f'<path d="M64 {y(score)}H604" stroke="#e2e5ea"/>')
        marks.append(f'<text x="54" y="{y(score) + 4}" text-anchor="end">{score}</text>')
    marks += [f'<text x="{x(share)}" y="292" text-anchor="middle">{share}</text>' for share in BUDGETS]
    for row, ((method, mean), colour) in enumerate(zip(means.items(), ("#1f5fbf", "#c2610c"), strict=True)):
        left = (ceiling - mean) / (ceiling - floor)
        points = [
            (x(share), y(ceiling - (ceiling - floor) * left ** math.sqrt(share / budget)))
            for share in BUDGETS
        ]
        path = " ".join(f"{across},{up}" for across, up in points)
        marks.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        marks += [f'<circle cx="{across}" cy="{up}" r="4" fill="{colour}"/>' for across, up in points]
        marks.append(f'<text x="600" y="{232 + 20 * row}" text-anchor="end" fill="{colour}">{method}</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="330" viewBox="0 0 640 330" '
        'font-family="sans-serif" font-size="14" fill="#3b4250">'
        f'<rect width="640" height="330" fill="#fff"/>{"".join(marks)}</svg>'
    ).encode()
