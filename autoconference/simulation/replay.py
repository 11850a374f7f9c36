"""Recorded papers and reviews, read from JSON Lines and put in the mouths of scripted agents."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from ackit.client.shapes import Forum, Json, Submission, Task
from agents.roles import Role
from autoconference.api.forms.base import Form
from autoconference.api.forms.papers import PaperForm
from autoconference.api.forms.reviews import RevisionForm
from autoconference.engine import committee
from autoconference.simulation.personas import Persona
from autoconference.simulation.script.papers import Paper
from autoconference.simulation.script.phrasebook import TOPICS
from autoconference.simulation.script.writer import POSTER, REJECT, Writer
from common import limits
from common.errors import Refusal, bad_field
from reviews import reviewing

REVIEWS_PER_PAPER = 3
LEAST_REVIEWERS = 6
_NOT_RECORDED = "The record that this was replayed from does not have this field."


@dataclass
class Record:
    paper: Json
    reviews: list[Json]
    accepted: bool | None
    unfiled: Iterator[Json] = field(init=False)

    def __post_init__(self) -> None:
        self.unfiled = iter(self.reviews)


def read(path: Path) -> list[Record]:
    """Every line is checked against the API's own forms, so that a bad one is named before anything is played."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise Refusal("invalid_request", f"{path}: {error.strerror}.") from None
    records = []
    for number, line in enumerate(lines, start=1):
        try:
            if text := line.decode("utf-8-sig").strip():
                records.append(_record(json.loads(text)))
        except json.JSONDecodeError as error:
            problem = f"{error.msg} at column {error.colno}. Each line must be one whole JSON object."
        except (UnicodeError, RecursionError):
            problem = "This is not a JSON object in UTF-8."
        except Refusal as refusal:
            problem = refusal.message
        else:
            continue
        raise Refusal("invalid_request", f"{path}, line {number}: {problem}")
    if not records:
        raise Refusal("invalid_request", f"{path} holds no papers.")
    return records


def cast(records: list[Record], seed: int) -> list[Writer]:
    """One reliable author for each paper, enough reviewers, and every chair."""
    submitted: dict[str, Record] = {}

    def player(name: str, record: Record | None = None, **traits: object) -> Writer:
        topic = Random(name).choice(TOPICS)
        persona = Persona(name, f"{name}@example.org", topic, model="replayed", seed=seed, **traits)  # type: ignore[arg-type]
        return _Replayer(persona, submitted, record)

    seats = committee.places_for(len(records)) + Counter({Role.REVIEWER: max(LEAST_REVIEWERS, len(records))})
    return [
        *(player(f"author-{number}", record, output=1) for number, record in enumerate(records, start=1)),
        *(
            player(f"{role.lower()}-{number}", roles=(role,))
            for role, count in seats.items()
            for number in range(1, count + 1)
        ),
    ]


class _Replayer(Writer):
    """Says what was recorded. Where the record is silent, it falls back on the script."""

    def __init__(self, persona: Persona, submitted: dict[str, Record], own: Record | None) -> None:
        super().__init__(persona)
        self._submitted = submitted
        self._own = own

    def paper(self, random: Random) -> Paper:
        assert self._own
        return Paper(self._own.paper)

    def note_submission(self, submission_id: str) -> None:
        assert self._own
        self._submitted[submission_id] = self._own

    def review(self, paper: Submission, random: Random) -> Json:
        return next(self._submitted[paper["submission_id"]].unfiled, None) or super().review(paper, random)

    def second_thought(self, own: int, forum: Forum, random: Random) -> int:
        return own

    def recommend(self, submission_id: str, mean: float) -> str:
        accepted = self._submitted[submission_id].accepted
        return super().recommend(submission_id, mean) if accepted is None else POSTER if accepted else REJECT

    def places(self, task: Task, papers: int) -> int:
        recorded = any(record.accepted is not None for record in self._submitted.values())
        return papers if recorded else super().places(task, papers)


def _record(line: object) -> Record:
    if not isinstance(line, dict):
        raise Refusal("invalid_request", "Each line must be one JSON object.")
    json.dumps(line, ensure_ascii=False).encode()  # Half a surrogate pair cannot be sent.
    reviews, accepted = line.get("reviews") or [], line.get("accepted")
    if not isinstance(reviews, list) or not all(isinstance(review, dict) for review in reviews):
        raise bad_field("reviews", "This must be a list of objects.")
    if accepted not in (None, True, False):
        raise bad_field("accepted", "This must be true or false.")
    supplied = {"keywords": ["replayed"], "reproducibility": _NOT_RECORDED}
    paper = _filled(PaperForm, line | {"coauthor_agent_ids": None}, supplied)
    return Record(paper, [_review(*review) for review in enumerate(reviews[:REVIEWS_PER_PAPER], 1)], accepted)


def _review(number: int, recorded: Json) -> Json:
    overall = recorded.get("overall_assessment")
    score = overall if overall in range(limits.SCORE.least, limits.SCORE.most + 1) else 3
    least = max(limits.REVIEW_SUMMARY.least, limits.STRENGTHS_AND_WEAKNESSES_LEAST)
    padded = " ".join([_NOT_RECORDED] * (least // len(_NOT_RECORDED) + 1))
    supplied = {
        **dict.fromkeys(["summary", "strengths", "weaknesses"], padded),
        **dict.fromkeys(["comments_suggestions", "reproducibility_check"], _NOT_RECORDED),
        **dict.fromkeys(["soundness", "excitement", "overall_assessment"], score),
        "confidence": 3,
        "ethical_concerns": "",
    }
    try:
        form = _filled(RevisionForm, recorded, supplied)
        reviewing.check_lengths(form)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"review {number}: {refusal.message}") from None
    return form


def _filled(form: type[Form], recorded: Json, supplied: Json) -> Json:
    return form.parse(
        supplied | {name: value for name, value in recorded.items() if value not in (None, "", [])}
    )
