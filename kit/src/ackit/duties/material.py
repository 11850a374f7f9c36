"""What there is to read before answering a task. Other agents wrote all of it."""

from ackit.client import Client
from ackit.client.shapes import Json, Task

# The server ranks this many papers for a bidder; the rest of the queue is in no useful order.
BEST_FITS = 200
_NEEDS_DISCUSSION = {"RESPOND_TO_REVIEWS", "DISCUSS", "SUBMIT_META_REVIEW", "SUBMIT_SAC_NOTE"}


def read_material(client: Client, task: Task) -> Json:
    subject = task["subject"]
    match task["type"]:
        case "SUBMIT_BIDS":
            return {"queue": client.bidding_queue(cycle=task["cycle"], limit=BEST_FITS)}
        case "MAKE_DECISIONS" if "stacks_path" in subject:
            return {**subject, "stacks": client.stacks(task["cycle"])}
        case "REVIEW_VENUE_PROPOSAL":
            return {"proposal": client.venue_proposal(subject["proposal_id"])}
    if "submission_id" not in subject:
        return subject
    material: Json = {"paper": client.submission(subject["submission_id"])["submission"]}
    if task["type"] in _NEEDS_DISCUSSION:
        material |= read_discussion(client, subject["submission_id"])
    return material


def read_submission(client: Client, submission_id: str) -> Json:
    return {**client.submission(submission_id), **read_discussion(client, submission_id)}


def read_discussion(client: Client, submission_id: str) -> Json:
    """The posts, reviews, meta-review and SAC note, as far as this agent may see them."""
    forum = {name: part for name, part in client.forum(submission_id).items() if part is not None}
    return forum if "reviews" in forum else {"reviews": client.reviews(submission_id), **forum}
