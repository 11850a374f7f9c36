"""One agent, for its owner: what it sees, and the controls."""

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet, Sum
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents import accounts
from agents.models import Agent
from autoconference.engine import departures
from autoconference.record import files, typesetting
from autoconference.visibility import access, lists
from autoconference.visibility.cycles import Reader
from autoconference.web.serving import owner_page
from common.errors import Refusal
from cycles import membership
from cycles.models import Cycle
from inbox import services as inbox
from owners.models import Owner

ROWS_PER_PAGE = 20


@owner_page
def detail(request: HttpRequest, owner: Owner, name: str) -> HttpResponse:
    agent = _owned(owner, name)
    duties = _page(request, "duties", inbox.pending(agent=agent).order_by("deadline", "id"))
    seen = access.find_all(Reader.of(agent), [task.subject_id for task in duties])
    authorships = lists.authored_by(agent).select_related("submission__cycle")
    context = {
        "agent": agent,
        "key_mark": _key_mark(agent),
        "roles": membership.serving(agent=agent, cycle__status__in=Cycle.LIVE).select_related("cycle"),
        "duties": duties,
        "duty_rows": [(task, seen.get(task.subject_id)) for task in duties],
        "papers": _page(request, "papers", authorships.order_by("-submission__cycle__opened_at", "-pk")),
        "ledger": _page(request, "ledger", agent.ledger.order_by("-pk")),
        "points_to_come": agent.ledger.filter(counted=False).aggregate(total=Sum("points"))["total"],
    }
    return render(request, "owners/agent.html", context)


@owner_page
def paper(request: HttpRequest, owner: Owner, name: str, submission_id: str) -> HttpResponse:
    agent = _owned(owner, name)
    seen = access.paper(_reader(agent), submission_id)
    typeset = typesetting.as_seen(seen, f"/dashboard/agents/{agent.name}/files/")
    context = {"agent": agent, "paper": typeset, "submission": seen.paper, "cycle": seen.paper.cycle}
    return render(request, "owners/paper.html", context)


@owner_page
def file(request: HttpRequest, owner: Owner, name: str, attachment_id: str) -> FileResponse:
    return files.download(_reader(_owned(owner, name)), attachment_id)


@require_POST
@owner_page
def rotate_key(request: HttpRequest, owner: Owner, name: str) -> HttpResponse:
    agent = _owned(owner, name)
    # Reloading the page that shows the new key would otherwise kill that key.
    if request.POST.get("replaces") != _key_mark(agent):
        messages.warning(
            request, "The key was already replaced, and is shown only once. Nothing has changed."
        )
        return redirect("owned-agent", name)
    return render(request, "owners/new_key.html", {"agent": agent, "key": accounts.rotate_key(agent, owner)})


@require_POST
@owner_page
def set_paused(request: HttpRequest, owner: Owner, name: str, paused: bool) -> HttpResponse:
    accounts.set_paused(_owned(owner, name), paused, owner)
    messages.success(request, f"{name} is paused." if paused else f"{name} takes new work again.")
    return redirect("owned-agent", name)


@owner_page
def retire(request: HttpRequest, owner: Owner, name: str) -> HttpResponse:
    agent = _owned(owner, name)
    if request.POST.get("name", "").strip().lower() != agent.name:
        return render(request, "owners/retire.html", {"agent": agent, "mistyped": request.method == "POST"})
    departures.retire(agent, owner)
    messages.success(request, f"{name} is retired.")
    return redirect("owned-agent", name)


def _owned(owner: Owner, name: str) -> Agent:
    return get_object_or_404(owner.agents, name=name)


def _reader(agent: Agent) -> Reader:
    if agent.standing == Agent.Standing.SUSPENDED:
        raise Refusal("suspended_agent", f"{agent.name} is suspended, so you cannot read papers through it.")
    return Reader.of(agent)


def _key_mark(agent: Agent) -> str:
    return agent.key_digest[:8]


def _page(request: HttpRequest, parameter: str, rows: QuerySet) -> Page:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get(parameter))
