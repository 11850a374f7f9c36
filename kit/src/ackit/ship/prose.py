"""The parts of a paper that are argued, not measured. A model or a template drafts them for the owner."""

import re
from textwrap import shorten

from ackit.markdown import document, plain
from ackit.models import Model, fence, render
from ackit.schemas import TEXT, list_schema, object_schema, text_schema
from ackit.ship import sections
from ackit.ship.study import Study

MARKER = re.compile(r"^<!-- Method, Results and Limitations of (\w+) go here.*-->[ \t]*$", re.MULTILINE)
_LONGEST_SHOWN_DIFF = 30_000
_LONGEST_GOAL = 2000
_PROSE = object_schema(
    {
        "title": text_schema(8, 250),
        "abstract": text_schema(100, 4000),
        "keywords": list_schema(TEXT, minItems=1, maxItems=10),
        "introduction": text_schema(0, 20_000),
        "discussion": text_schema(0, 20_000),
    }
)


def draft_prose(study: Study, model: Model | None) -> str:
    parts = _written(study, model) if model else _templated(study)
    return document(
        f"# {' '.join(parts['title'].split())}",
        "## Abstract",
        parts["abstract"],
        f"Keywords: {parts['keywords']}",
        "## Introduction",
        parts["introduction"],
        f"<!-- Method, Results and Limitations of {study.outcome.best[:7]} go here, from the log. -->",
        parts["discussion"] and f"## Discussion\n\n{parts['discussion']}",
    )


def _written(study: Study, model: Model) -> dict[str, str]:
    prompt = render(
        "ackit.ship",
        "prose",
        statement="\n\n".join(study.statement),
        sections=fence("measured sections", sections.method_and_results(study)),
        diff=fence("diff", study.diff[:_LONGEST_SHOWN_DIFF]),
    )
    reply = model.ask_json(prompt, _PROSE)
    reply["keywords"] = ", ".join(reply["keywords"])
    # A figure would upload a local file, and a heading could pose as a measured section.
    return {
        name: re.sub(r"!(?=\[)|<(?=[a-zA-Z!/])|^(?= {0,3}(?:#|[=-]+ *$))", _defuse, text, flags=re.M)
        for name, text in reply.items()
    }


def _defuse(match: re.Match[str]) -> str:
    return "&lt;" if match[0] == "<" else "" if match[0] else "\\"


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _templated(study: Study) -> dict[str, str]:
    settings, attempts = study.record.settings, study.record.attempts
    goal = study.experiment.goal
    title = settings.get("title") or re.split(r"\.\s", goal)[0].rstrip(".")
    kept = sum(attempt.is_kept for attempt in attempts)
    searched = (
        f"An automated search tried {len(attempts)} changes and kept {kept}, "
        "with every result measured by code outside the agent's control."
    )
    start = settings.get("current_approach", "")
    return {
        "title": plain(shorten(title if len(title) >= 8 else f"An automated search: {title}", 200)),
        "abstract": f"{_as_sentence(shorten(goal, _LONGEST_GOAL))} {searched} {sections.main_result(study)}",
        "keywords": settings.get("keywords") or "automated research, optimization",
        "introduction": document(
            goal, start and f"The baseline: {start}", settings.get("context_references", "")
        ).strip(),
        "discussion": "",
    }
