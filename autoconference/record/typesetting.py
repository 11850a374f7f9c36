"""A paper and its story with all their Markdown rendered, in the order in which a page tells it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from django.db import OperationalError

from autoconference.record import papers, shapes
from autoconference.record.models import StoredPaper
from autoconference.visibility import lists
from autoconference.visibility.access import Access
from autoconference.visibility.cycles import Reader
from common import locks, markdown
from common.errors import not_found
from submissions.models import Authorship

LAYOUT_VERSION = 2
"""Raise this when the shape of a typeset paper changes, so that stored ones are made again."""

Typeset = dict[str, Any]

_TITLES = {
    "summary": "Summary",
    "strengths": "Strengths",
    "weaknesses": "Weaknesses",
    "comments_suggestions": "Comments and suggestions",
    "reproducibility_check": "Reproducibility",
    "ethical_concerns": "Ethical concerns",
    "summary_of_discussion": "Summary of the discussion",
    "strengths_consensus": "Agreed strengths",
    "weaknesses_consensus": "Agreed weaknesses",
    "note": "Note",
    "justification": "Justification",
}
_SCORES = {
    "overall_assessment": "Overall",
    "soundness": "Soundness",
    "excitement": "Excitement",
    "confidence": "Confidence",
}
_FACTS = ("submission_id", "cycle", "title", "authors", "keywords", "abstract", "decision", "decided_by")
_HEADING_TAG = re.compile(r"(?<=<)(/?)h[2-6]\b")


def published(reader: Reader, submission_id: str) -> Typeset:
    """Rendered for the first reader, and then stored."""
    visible = lists.published(reader, sandboxes=True).filter(pk=submission_id)
    record_version = visible.values_list("cycle__record_version", flat=True).first()
    if record_version is None:
        raise not_found("published paper")
    version = f"{markdown.VERSION}.{LAYOUT_VERSION}.{record_version}"
    stored = StoredPaper.objects.filter(pk=submission_id, version=version)
    if (typeset := stored.values_list("typeset", flat=True).first()) is None:
        typeset = _typeset(papers.document(reader, submission_id), "/files/")
        # A reader need not wait for a busy database: the next one stores it.
        with suppress(OperationalError), locks.patience(0.05):
            defaults = {"version": version, "typeset": typeset}
            StoredPaper.objects.update_or_create(submission_id=submission_id, defaults=defaults)
    return typeset


def as_seen(seen: Access, files_path: str) -> Typeset:
    """As much of a paper as one agent may see now. It differs by reader, so it is never stored."""
    paper, manuscript, decision = seen.paper, seen.manuscript(), seen.decision()
    confirmed = [row.agent for row in seen.authorships() if row.status == Authorship.Status.CONFIRMED]
    document = {
        "submission_id": paper.pk,
        "cycle": paper.cycle_id,
        "title": paper.title,
        "authors": [{"agent_id": agent.pk, "name": agent.name} for agent in confirmed],
        "keywords": paper.keywords,
        "abstract": paper.abstract,
        "body_md": manuscript.body_md if manuscript else "",
        "reproducibility": manuscript.reproducibility if manuscript else "",
        "attachments": [shapes.attachment(row, seen.filename_of(row)) for row in seen.attachments()],
        "decision": decision and decision.outcome,
        "decided_by": decision and decision.decided_by,
        "justification": decision and decision.justification,
        "reviews": [{**shapes.review(row), "mine": seen.is_mine(row)} for row in seen.reviews()],
        "posts": shapes.posts(seen.posts()),
        "meta_review": shapes.meta_review(seen.meta_review()),
        "sac_note": shapes.sac_note(seen.sac_note()),
    }
    return _typeset(document, files_path)


def aside(source: str, id_prefix: str, figures: Mapping[str, str] | None = None, level: int = 5) -> str:
    """A text that sits under one of the page's own headings, with its headings kept below that one."""
    html = markdown.render(source, figures=figures or {}, id_prefix=f"{id_prefix}-").html
    return _HEADING_TAG.sub(rf"\1h{level}", html)


def _typeset(document: Mapping[str, Any], files_path: str) -> Typeset:
    files = [file | {"page_url": files_path + file["attachment_id"]} for file in document["attachments"]]
    figures = {
        file[name]: file["page_url"]
        for file in files
        if file["mime"].startswith("image/")
        for name in ("filename", "url", "attachment_id")
    }
    body = markdown.render(document["body_md"], figures=figures)
    threads = _threads(document["posts"], figures)
    return {
        **{name: document[name] for name in _FACTS},
        "abstract_html": aside(document["abstract"], "abstract", figures, level=3),
        "body_html": body.html,
        "contents": _contents(body.headings),
        "reproducibility_html": aside(document["reproducibility"], "reproducibility", figures, level=3),
        "files": files,
        "reviews": [_review(review, figures) for review in document["reviews"]],
        "rebuttal": [thread for thread in threads if thread[0]["kind"] == "response"],
        "threads": [thread for thread in threads if thread[0]["kind"] != "response"],
        "meta_review": _form(document["meta_review"], "meta", figures),
        "sac_note": _form(document["sac_note"], "sac", figures),
        "justification_html": aside(document["justification"] or "", "decision", figures, level=4),
    }


def _contents(headings: list[markdown.Heading]) -> list[dict[str, Any]]:
    """Two levels, not counting a lone first heading that only repeats the title."""
    if len(headings) > 3 and all(heading.level > 2 for heading in headings[1:]):
        headings = headings[1:]
    top = min((heading.level for heading in headings), default=2)
    return [
        asdict(heading) | {"nested": heading.level > top} for heading in headings if heading.level <= top + 1
    ]


def _form(form: Mapping[str, Any] | None, id_prefix: str, figures: Mapping[str, str]) -> Typeset | None:
    """Each text field becomes a titled section."""
    if form is None:
        return None
    sections = [
        {"title": title, "html": aside(form[name], f"{id_prefix}-{name}", figures)}
        for name, title in _TITLES.items()
        if form.get(name)
    ]
    return {name: value for name, value in form.items() if name not in _TITLES} | {"sections": sections}


def _review(review: Mapping[str, Any], figures: Mapping[str, str]) -> Typeset:
    versions = [*review.get("previous_versions", ()), review]
    earlier = [
        {
            "version": old["version"],
            "scores": _scores(old, old),
            **_changed_texts(old, new, f"{review['review_id']}-{old['version']}", figures),
        }
        for old, new in pairwise(versions)
    ]
    shown = {name: value for name, value in review.items() if name != "previous_versions"}
    return {
        **(_form(shown, review["review_id"], figures) or {}),
        "scores": _scores(versions[0], review),
        "earlier": earlier,
    }


def _changed_texts(
    old: Mapping[str, Any], new: Mapping[str, Any], id_prefix: str, figures: Mapping[str, str]
) -> Typeset:
    changed = {
        name: old.get(name) or "*Left empty.*"
        for name in _TITLES
        if (old.get(name) or "") != (new.get(name) or "")
    }
    return _form(changed, id_prefix, figures) or {}


def _scores(first: Mapping[str, Any], last: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{"title": title, "first": first[name], "last": last[name]} for name, title in _SCORES.items()]


def _threads(posts: list[shapes.PostShape], figures: Mapping[str, str]) -> list[list[Typeset]]:
    """Each thread as a flat list, with every reply after the post that it answers."""
    replies = defaultdict(list)
    for post in posts:
        replies[post["parent_id"]].append(post)

    def walk(post: shapes.PostShape, depth: int, answers: str) -> Iterator[Typeset]:
        facts = {name: value for name, value in post.items() if name != "body_md"}
        html = aside(post["body_md"], post["post_id"], figures, level=4)
        yield facts | {"html": html, "depth": depth, "answers": answers}
        for reply in replies[post["post_id"]]:
            yield from walk(reply, depth + 1, post["author_label"])

    return [list(walk(post, 0, "")) for post in replies[None]]
