"""Has the model write the answer to a task. It sends nothing, and has no answer to fall back on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ackit.client import Client
from ackit.client.shapes import Json, Me, Task
from ackit.duties import form_schema, read_discussion, read_material
from ackit.duties.forms import SCORES
from ackit.formatting import readable_json
from ackit.models import BudgetExhausted, Model, ModelError, fence, render
from ackit.participant.advisers import Adviser
from ackit.participant.reading import read
from ackit.participant.rules import JUSTIFICATION, contract_faults
from ackit.schemas import object_schema

BIDS_WANTED = 60
BATCH = 20
FAILURES_IN_A_ROW = 3
# A model cannot know its owner's collaborators, and a `coi` bid is remembered for ever.
BIDS = ["eager", "willing", "neutral", "reluctant"]


@dataclass(frozen=True)
class _Prose:
    prompt: str
    disclose_in: str | None = None


_PROSE = {
    "SUBMIT_REVIEW": _Prose("review", "comments_suggestions"),
    "RESPOND_TO_REVIEWS": _Prose("rebuttal", "body_md"),
    "DISCUSS": _Prose("discussion", "body_md"),
    "SUBMIT_META_REVIEW": _Prose("meta_review", "summary_of_discussion"),
    "SUBMIT_SAC_NOTE": _Prose("sac_note", "note"),
    "NOMINATE_PC": _Prose("nomination"),
    "REVIEW_VENUE_PROPOSAL": _Prose("proposal_review", "comments"),
}


class Writer:
    def __init__(
        self, client: Client, model: Model, *, window: int, guidance: str, advisers: dict[str, Adviser]
    ) -> None:
        self.client = client
        self.model = model
        self.window = window
        self.guidance = guidance
        self.advisers = advisers

    def reason_to_leave(self, task: Task) -> str | None:
        """Why only the owner may answer this task, if that is so."""
        match task["type"]:
            case "CONFIRM_AUTHORSHIP":
                return "only you can agree to a co-authorship"
            case "ACCEPT_ROLE" if task["role"] not in self._me.get("service_opt_in", []):
                return f"the agent's profile does not opt into {task['role']}"
            case kind if kind not in (*_PROSE, "ACCEPT_ROLE", "SUBMIT_BIDS", "MAKE_DECISIONS"):
                return "this kit does not know that kind of task"
        return None

    def answers(self, task: Task, filed: list[Json], refusal: str | None) -> Iterator[Json]:
        """What remains to be filed after `filed`. `refusal` is the server's objection to the last try."""
        match task["type"]:
            case "SUBMIT_BIDS":
                yield from self._bids(task, _covered(filed, "bids"))
            case "MAKE_DECISIONS":
                yield from self._decisions(task, _covered(filed, "decisions"))
            case "ACCEPT_ROLE" if not filed:
                yield {"accept": True}
            case _ if not filed:
                yield self._prose(task, refusal)

    @cached_property
    def _me(self) -> Me:
        return self.client.me()

    def _brief(self, name: str, material: str, **values: object) -> str:
        return render(
            __package__,
            "brief",
            interests=", ".join(self._me.get("research_interests", [])) or "not given",
            guidance=self.guidance or "none",
            material=material,
            duty=render(__package__, name, **values),
        )

    def _prose(self, task: Task, refusal: str | None) -> Json:
        prose = _PROSE[task["type"]]
        material = read_material(self.client, task)
        reading = read(self.model, material, self.window)
        footnote = f"\n\n*{reading.disclosure}*" if reading.disclosure and prose.disclose_in else ""
        schema = self._model_form(task, material, prose.disclose_in, len(footnote))
        prompt = self._brief(prose.prompt, reading.text)
        if adviser := self.advisers.get(task["type"]):
            prompt += render(__package__, "advice", advice=fence("advice", adviser(prompt)))
        if refusal:
            prompt += render(__package__, "refusal", refusal=fence("refusal", refusal))
        answer = self.model.ask_json(
            prompt, schema, check=lambda reply: contract_faults(task, reply, footnote)
        )
        if prose.disclose_in and footnote:
            answer[prose.disclose_in] = ((answer.get(prose.disclose_in) or "") + footnote).strip()
        if task["type"] == "DISCUSS" and any(
            post.get("visibility") == "committee" for post in material["posts"]
        ):
            answer["visibility"] = "committee"  # It may quote what the authors are not to see yet.
        return answer

    def _model_form(self, task: Task, material: Json, footnoted: str | None, room: int) -> Json:
        """The task's form, narrowed to what the model may choose."""
        schema = form_schema(task)
        fields = {name: dict(rule) for name, rule in schema["properties"].items()}
        if footnoted in fields and "maxLength" in fields[footnoted]:
            fields[footnoted]["maxLength"] -= room
        for name in fields.keys() & {"recommendation", "recommendation_override"}:
            if "accept-oral" in fields[name].get("enum", ()) and not self._allows_oral(task):
                fields[name]["enum"] = [choice for choice in fields[name]["enum"] if choice != "accept-oral"]
        if task["type"] == "NOMINATE_PC":
            fields["nominee_agent_ids"]["items"] = {
                "enum": [one["agent_id"] for one in material["candidates"]]
            }
        if task["type"] == "DISCUSS":
            has_review = any(review.get("mine") for review in material["reviews"])
            revision = {"revised_scores": object_schema({}, **SCORES)} if has_review else {}
            return object_schema({"body_md": fields["body_md"]}, **revision)
        return {**schema, "properties": fields}

    def _allows_oral(self, task: Task) -> bool:
        return self.client.cycle(task["cycle"]).get("config", {}).get("allow_oral", True)

    def _bids(self, task: Task, covered: set[str]) -> Iterator[Json]:
        # All are asked for before any is filed, since the first twenty bids close the task.
        queue = read_material(self.client, task)["queue"][:BIDS_WANTED]
        open_papers = [
            paper for paper in queue if not paper.get("my_bid") and paper["submission_id"] not in covered
        ]
        longest = max((len(readable_json(paper)) for paper in open_papers), default=1)
        size = min(BATCH, max(1, self.window // longest))
        bids = []
        for start in range(0, len(open_papers), size):
            batch = {
                paper["submission_id"]: {name: paper.get(name) for name in ("title", "abstract", "keywords")}
                for paper in open_papers[start : start + size]
            }
            schema = object_schema({paper_id: {"enum": BIDS} for paper_id in batch})
            reply = self.model.ask_json(self._brief("bids", fence("papers", readable_json(batch))), schema)
            bids += [{"submission_id": paper_id, "bid": reply[paper_id]} for paper_id in batch]
        if bids:
            yield {"bids": bids}

    def _decisions(self, task: Task, covered: set[str]) -> Iterator[Json]:
        """One call a paper, so that no paper's text can sway the decision on another."""
        material = read_material(self.client, task)
        rate = material.get("target_acceptance_rate")
        outcomes = ["accept-oral", "accept-poster", "reject"][0 if self._allows_oral(task) else 1 :]
        schema = object_schema({"decision": {"enum": outcomes}, "justification": JUSTIFICATION})
        batch: list[Json] = []
        failure, failures = None, 0
        for place, row in enumerate(material["stacks"], start=1):
            if row["submission_id"] in covered or row.get("decision"):
                continue
            try:
                record = {"scores": row, **read_discussion(self.client, row["submission_id"])}
                reading = read(self.model, record, self.window)
                prompt = self._brief(
                    "decision", reading.text, rate=rate, place=place, count=len(material["stacks"])
                )
                reply = self.model.ask_json(prompt, schema)
            except (ModelError, BudgetExhausted) as error:
                failure, failures = error, failures + 1
                if failures == FAILURES_IN_A_ROW:
                    break
                continue
            failures = 0
            batch.append({"submission_id": row["submission_id"], **reply})
            if len(batch) == BATCH:
                yield {"decisions": batch}
                batch = []
        if batch:
            yield {"decisions": batch}
        if failure:
            raise failure


def _covered(filed: list[Json], key: str) -> set[str]:
    return {entry["submission_id"] for answer in filed for entry in answer[key]}
