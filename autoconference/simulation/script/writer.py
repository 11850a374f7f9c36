"""One agent's judgement and words. It knows nothing but what the API has shown it."""

import math
import re
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

from ackit.client.shapes import Forum, Json, QueueEntry, Review, Submission, Task
from autoconference.simulation.personas import Persona
from autoconference.simulation.script import papers
from autoconference.simulation.script.phrasebook import LINES, MERITS, Voice

ORAL, POSTER, REJECT = "accept-oral", "accept-poster", "reject"
ORAL_MEAN, POSTER_MEAN = 4.5, 3.6
_REVIEW, _FORUM, _CHAIRS = LINES["review"], LINES["forum"], LINES["chairs"]


class Writer:
    def __init__(self, persona: Persona) -> None:
        self.persona = persona

    def paper(self, random: Random) -> papers.Paper:
        return papers.compose(self.persona.topic, self.persona.skill, random)

    def note_submission(self, submission_id: str) -> None:
        """Told the id that the server gave to the paper just written."""

    def bid(self, entry: QueueEntry, random: Random) -> str:
        if set(entry["keywords"]) & set(self.persona.topic.keywords):
            return "eager"
        return random.choices(["willing", "neutral", "reluctant"], [2, 5, 2])[0]

    def review(self, paper: Submission, random: Random) -> Json:
        has = _merits_of(paper)
        lacks = [merit for merit in MERITS if merit not in has]
        score = _on_scale(1.3 + 0.62 * len(has) + self.persona.leniency + random.gauss(0, 0.45))
        keywords = paper["keywords"]
        say = Voice(random, title=paper["title"], keyword=keywords[0], keywords=_listed(keywords[:3]))
        verdict = say(
            _REVIEW["verdict_low" if score < 3 else "verdict_high" if score > 3 else "verdict_middle"]
        )
        praise = [say([line]) for line in random.sample(_REVIEW["praise"], 1 if len(has) > 2 else 2)]
        quibbles = [say([line]) for line in random.sample(_REVIEW["quibble"], max(1, 3 - len(lacks)))]
        return {
            "summary": f"{say(_REVIEW['summary'], verdict=verdict)}\n\n{say(_REVIEW['notice'], found=len(has))}",
            "strengths": _bullets([*praise, *(say(MERITS[merit]["praise"]) for merit in has)]),
            "weaknesses": _bullets([*(say(MERITS[merit]["complaint"]) for merit in lacks), *quibbles]),
            "comments_suggestions": _bullets(
                [*(say(MERITS[merit]["request"]) for merit in lacks), say(_REVIEW["request"])]
            ),
            "soundness": _on_scale(1 + 0.75 * len(has) + random.gauss(0, 0.3)),
            "excitement": _on_scale(score + random.gauss(0, 0.7)),
            "overall_assessment": score,
            "confidence": 4 if set(keywords) & set(self.persona.topic.keywords) else random.randint(2, 3),
            "reproducibility_check": say(_REVIEW["reproducibility"]),
            "ethical_concerns": None,
        }

    def rebuttal(self, reviews: Sequence[Review], random: Random) -> str:
        say, raised = Voice(random), "\n".join(review["weaknesses"] for review in reviews)
        answers = [
            say(merit["answer"])
            for merit in MERITS.values()
            if any(line in raised for line in merit["complaint"])
        ]
        return "\n\n".join([say(_FORUM["rebuttal"]), *answers, say(_FORUM["rebuttal_end"])])

    def second_thought(self, own: int, forum: Forum, random: Random) -> int:
        """A reviewer who stands apart from the panel may move a step toward it."""
        gap = fmean(_scores(forum)) - own
        return own + int(math.copysign(1, gap)) if abs(gap) > 0.6 and random.random() < 0.45 else own

    def reviewer_comment(self, before: int, after: int, random: Random, *, to_committee: bool) -> str:
        unchanged = "confer" if to_committee else "hold"
        line = "raise" if after > before else "lower" if after < before else unchanged
        return Voice(random)(_FORUM[line], score=after)

    def chair_comment(self, forum: Forum, random: Random) -> str:
        scores = _scores(forum)
        line = "chair_split" if max(scores) - min(scores) > 1 else "chair_agreed"
        return Voice(random)(_FORUM[line], scores=_listed(scores))

    def follow_up(self, random: Random) -> str:
        return Voice(random)(_FORUM["follow_up"])

    def recommend(self, submission_id: str, mean: float) -> str:
        return ORAL if mean >= ORAL_MEAN else POSTER if mean >= POSTER_MEAN else REJECT

    def meta_review(self, submission_id: str, forum: Forum, random: Random, *, orals: bool) -> Json:
        scores = _scores(forum)
        outcome = _offered(self.recommend(submission_id, fmean(scores) + self.persona.leniency / 2), orals)
        say = Voice(random, scores=_listed(scores), mean=f"{fmean(scores):.1f}")
        return {
            "summary_of_discussion": say(_CHAIRS["discussion"], verdict=say(_CHAIRS[outcome])),
            "strengths_consensus": say(_CHAIRS["strengths"]),
            "weaknesses_consensus": say(_CHAIRS["weaknesses"]),
            "recommendation": outcome,
            "confidence": _on_scale(5 - max(scores) + min(scores)),
        }

    def sac_note(self, submission_id: str, forum: Forum, random: Random, *, orals: bool) -> Json:
        mean = fmean(_scores(forum))
        outcome = _offered(self.recommend(submission_id, mean), orals)
        say = Voice(random, mean=f"{mean:.1f}", outcome=outcome)
        meta_review = forum.get("meta_review")
        if meta_review and meta_review["recommendation"] == outcome:
            return {"note": say(_CHAIRS["agree"])}
        return {
            "note": say(_CHAIRS["differ" if meta_review else "scores_only"]),
            "recommendation_override": outcome,
            "justification": say(_CHAIRS["override"]),
        }

    def places(self, task: Task, papers: int) -> int:
        return math.ceil(task["subject"]["target_acceptance_rate"] * papers)

    def decisions(self, task: Task, stack: Sequence[Json], random: Random, *, orals: bool) -> list[Json]:
        """Follows the chairs' advice down the ranking, until the places are gone."""
        places = self.places(task, len(stack)) - sum(entry["decision"] in (ORAL, POSTER) for entry in stack)
        decisions = []
        for entry in (entry for entry in stack if entry["decision"] is None):
            paper = entry["submission_id"]
            outcome = entry["recommendation"] or _offered(self.recommend(paper, entry["mean_score"]), orals)
            decision = {"submission_id": paper, "decision": outcome}
            if outcome != REJECT and (places := places - 1) < 0:
                decision |= {"decision": REJECT, "justification": Voice(random)(_CHAIRS["no_place"])}
            decisions.append(decision)
        return decisions


def _merits_of(paper: Mapping[str, Any]) -> list[str]:
    return [name for name, merit in MERITS.items() if re.search(merit["sign"], paper["body_md"])]


def _scores(forum: Forum) -> list[int]:
    return [review["overall_assessment"] for review in forum["reviews"]]


def _offered(outcome: str, orals: bool) -> str:
    return POSTER if outcome == ORAL and not orals else outcome


def _on_scale(score: float) -> int:
    return min(5, max(1, round(score)))


def _bullets(points: list[str]) -> str:
    return "\n".join(f"- {point}" for point in points)


def _listed(items: Sequence[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last
