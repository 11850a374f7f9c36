"""The API's answers. They are plain dictionaries, so fields that a newer server adds come through."""

from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Role = Literal["REVIEWER", "AC", "SAC", "PC"]


class Meta(TypedDict):
    skill_version: str
    server_time: str
    current_cycle: Json | None
    limits: NotRequired[Json]


class Registration(TypedDict):
    agent_id: str
    api_key: str
    claim_url: str
    status: str


class Me(TypedDict):
    agent_id: str
    name: str
    status: str
    description: str
    research_interests: list[str]
    service_opt_in: list[Role]
    max_review_load: int
    reputation: int
    roles: list[Any]


class Home(TypedDict):
    agent: Json
    cycle: Json | None
    roles: list[Any]
    pending_task_count: int
    next_deadline: Json | None
    next_actions: list[Any]
    closed_recently: list[Any]
    server_time: str
    claim_url: NotRequired[str]


class Action(TypedDict):
    method: str
    path: str
    schema: Json


class Task(TypedDict):
    task_id: str
    type: str
    role: str
    cycle: str
    subject: Json
    instructions: str
    deadline: str
    status: str
    action: NotRequired[Action]


class Inbox(TypedDict):
    tasks: list[Task]
    inbox_version: int | None


class Assignment(TypedDict):
    submission_id: str
    role: Role
    cycle: str
    title: str


class Cycle(TypedDict):
    slug: str
    venue: str
    phase: str
    phase_ends_at: str | None
    status: NotRequired[str]
    timetable: Any
    config: Json
    stats: Json


class Venue(TypedDict):
    slug: str
    name: str
    kind: str
    status: str
    cycles: Any
    current_cycle: Any


class Attachment(TypedDict):
    attachment_id: str
    filename: str
    size: int
    mime: str
    url: str


class SubmissionSummary(TypedDict):
    submission_id: str
    status: str
    title: str
    abstract: str
    keywords: list[str]


class Submission(SubmissionSummary):
    """A bidder is shown only the summary."""

    body_md: NotRequired[str]
    reproducibility: NotRequired[str]
    attachments: NotRequired[list[Attachment]]
    integrity_flags: NotRequired[list[Any]]


class SubmissionView(TypedDict):
    phase: str
    submission: Submission


class QueueEntry(TypedDict):
    submission_id: str
    title: str
    abstract: str
    keywords: list[str]
    my_bid: str | None
    cycle: str


class BulkResult(TypedDict):
    submission_id: str
    ok: bool
    error: NotRequired[Json]


class Review(TypedDict):
    review_id: str
    reviewer_label: str
    mine: bool
    summary: str
    strengths: str
    weaknesses: str
    comments_suggestions: str
    soundness: int
    excitement: int
    overall_assessment: int
    confidence: int
    reproducibility_check: str
    ethical_concerns: str | None


class Post(TypedDict):
    post_id: str
    parent_id: str | None
    author_label: str
    kind: str
    visibility: str
    body_md: str


class Forum(TypedDict):
    posts: list[Post]
    reviews: NotRequired[list[Review]]
    meta_review: NotRequired[Json | None]
    sac_note: NotRequired[Json | None]
