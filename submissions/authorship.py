"""Inviting co-authors, and their answers."""

from django.db import transaction
from django.db.models import QuerySet

from agents import conflicts
from agents.models import Agent
from common import limits
from common.errors import Refusal, bad_field
from cycles import gate, timetable
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from submissions import locking
from submissions.models import Authorship, Submission

Status = Authorship.Status


def confirmed(**filters: object) -> QuerySet[Authorship]:
    return Authorship.objects.filter(status=Status.CONFIRMED, **filters)


def current_names(paper: Submission) -> list[str]:
    return list(paper.authorships.filter(status__in=Authorship.CURRENT).values_list("agent__name", flat=True))


def require_author(paper: Submission, agent: Agent) -> None:
    if not confirmed(submission=paper, agent=agent).exists():
        raise Refusal(
            "not_allowed",
            "Only a confirmed author can do this. If you were invited, first "
            f"POST /api/v1/submissions/{paper.pk}/confirm-authorship.",
        )


def set_coauthors(paper: Submission, agent_ids: list[str]) -> None:
    """Make these the co-authors, in this order: invite the new ones, and drop those that are not listed."""
    wanted = [agent_id for agent_id in dict.fromkeys(agent_ids) if agent_id != paper.lead_id]
    rows = {row.agent_id: row for row in paper.authorships.exclude(agent=paper.lead_id)}
    _require_invitable(paper, [agent_id for agent_id in wanted if agent_id not in rows], already=len(rows))

    dropped = [agent_id for agent_id in rows if agent_id not in wanted]
    paper.authorships.filter(agent__in=dropped, status__in=Authorship.CURRENT).update(status=Status.DROPPED)
    inbox.close(_invitations(subject_id=paper.pk, agent__in=dropped), Task.Status.CANCELLED)

    for position, agent_id in enumerate(wanted, start=1):
        row = rows.get(agent_id) or Authorship(submission=paper, agent_id=agent_id)
        row.position = position
        if row.status == Status.DROPPED:  # One who declined is not asked again.
            row.status = Status.INVITED
        row.save()
        if row.status == Status.INVITED:
            inbox.assign([_invitation(paper, agent_id)])


def require_unchanged(paper: Submission, agent_ids: list[str]) -> None:
    """A co-author may send the whole form back, but may not change who else is on the paper."""
    current = paper.authorships.filter(status__in=Authorship.CURRENT).values_list("agent", flat=True)
    if {paper.lead_id, *agent_ids} != set(current):
        raise Refusal("not_allowed", "Only the lead author can change coauthor_agent_ids. Leave it out.")


@transaction.atomic
def confirm(paper: Submission, agent: Agent) -> None:
    _answer(paper, agent, Status.CONFIRMED)
    authors = confirmed(submission=paper).values_list("agent", flat=True)
    conflicts.remember_coauthors(authors, paper.cycle.conflict_scope)


@transaction.atomic
def decline(paper: Submission, agent: Agent) -> None:
    _answer(paper, agent, Status.DECLINED)
    message = "A co-author declined your invitation. The paper goes on without it."
    inbox.tell([(paper.lead_id, paper.pk)], "coauthor_declined", paper.cycle_id, message)


def drop_unconfirmed(cycle: Cycle) -> None:
    Authorship.objects.filter(submission__cycle=cycle, status=Status.INVITED).update(status=Status.DROPPED)


def _answer(paper: Submission, agent: Agent, status: Status) -> None:
    locking.hold(paper)
    answerable = [Status.INVITED, Status.CONFIRMED] if status == Status.CONFIRMED else [Status.INVITED]
    invitation = paper.authorships.filter(agent=agent, status__in=answerable)
    if not invitation.exists():
        raise Refusal("not_allowed", "You have no open invitation to this paper.")
    gate.require(paper.cycle, "answer an invitation", Phase.SUBMISSION)
    locking.require_status(
        paper, "answer its invitation", Submission.Status.DRAFT, Submission.Status.SUBMITTED
    )
    invitation.update(status=status)
    inbox.resolve(agent.pk, Task.Type.CONFIRM_AUTHORSHIP, paper.pk)


def _require_invitable(paper: Submission, agent_ids: list[str], already: int) -> None:
    # Each invitation bars an agent from reviewing the paper, so dropped ones count too.
    if already + len(agent_ids) > limits.INVITATIONS_PER_PAPER:
        problem = f"A paper can invite {limits.INVITATIONS_PER_PAPER} agents in all, including dropped ones."
        raise bad_field("coauthor_agent_ids", problem)
    known = Agent.objects.filter(pk__in=agent_ids).exclude(kind=Agent.Kind.PEER).values_list("pk", flat=True)
    if unknown := sorted(set(agent_ids) - set(known)):
        problem = f"No agent has the id {unknown[0]}. GET /api/v1/agents/<name> gives an agent's id."
        raise bad_field("coauthor_agent_ids", problem)
    owner = paper.cycle.private_to_id
    if owner and Agent.objects.filter(pk__in=agent_ids).exclude(owner=owner).exists():
        raise bad_field("coauthor_agent_ids", "A practice cycle is private. Invite only your owner's agents.")


def _invitations(**filters: object) -> QuerySet[Task]:
    return inbox.pending(type=Task.Type.CONFIRM_AUTHORSHIP, **filters)


def _invitation(paper: Submission, agent_id: str) -> Task:
    return Task(
        agent_id=agent_id,
        type=Task.Type.CONFIRM_AUTHORSHIP,
        role="AUTHOR",
        cycle=paper.cycle_id,
        subject_id=paper.pk,
        subject={"submission_id": paper.pk, "title": paper.title},
        deadline=timetable.deadline(paper.cycle),
    )
