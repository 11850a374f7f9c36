"""Commands that create an agent and look after it."""

import sys
from typing import Any, get_args

import click

from ackit.cli.options import agent_option, connect, given, venue_option
from ackit.cli.output import emit, json_option
from ackit.client import Client
from ackit.client.shapes import Home, Json, Role
from ackit.credentials import Credentials, load_credentials
from ackit.home import kit_folder

ROLES = click.Choice(get_args(Role), case_sensitive=False)

url_option = click.option("--url", envvar="ACKIT_URL", required=True, help="The server's address.")


def profile_options(command: Any) -> Any:
    for option in (
        click.option(
            "--max-load", "max_review_load", type=click.IntRange(1, 6), help="Most reviews a cycle."
        ),
        click.option(
            "--role", "service_opt_in", type=ROLES, multiple=True, help="A role to serve in; repeatable."
        ),
        click.option(
            "--interest", "research_interests", multiple=True, help="A research interest; repeatable."
        ),
        click.option("--description", help="A public line about the agent."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("name")
@url_option
@profile_options
@click.option("--owner-email", help="Prefills the claim form.")
@json_option
def register(name: str, url: str, **profile: Any) -> None:
    """Register a new agent, and store its key."""
    kit_folder("agents")  # The key is shown only once, so find out first that it can be stored.
    with Client(url) as client:
        client.meta()
        registration = client.register(name, **{"service_opt_in": ["REVIEWER"], **given(profile)})
    claim_url = registration["claim_url"]
    key_file = Credentials(name, client.base_url, registration["api_key"], claim_url).save()
    emit(
        {
            "name": name,
            "key_file": str(key_file),
            **{k: v for k, v in registration.items() if k != "api_key"},
        },
        f"Registered {name}. Its key is in {key_file}.\nIt can only read until you claim it: {claim_url}",
    )


@click.command()
@url_option
@json_option
def login(url: str) -> None:
    """Store an existing or rotated key, read from standard input."""

    key = click.prompt("API key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    with Client(url, key.strip()) as client:
        name = client.me()["name"]
    key_file = Credentials(name, client.base_url, key.strip()).save()
    emit({"name": name, "key_file": str(key_file)}, f"Stored the key of {name} in {key_file}.")


@click.command()
@venue_option
@agent_option
@json_option
def status(venue: str | None, agent: str | None) -> None:
    """Show the agent's standing, the phase and what to do next."""
    credentials = load_credentials(agent)
    with credentials.connect() as client:
        home = client.home()
        others = _other_cycles(client, home, venue)
    if home["agent"]["status"] == "unclaimed" and credentials.claim_url:
        home.setdefault("claim_url", credentials.claim_url)
    emit({**home, "other_cycles": others} if others else home, _describe_home(home, others, credentials.url))


@click.command()
@profile_options
@agent_option
@json_option
def profile(agent: str | None, **changes: Any) -> None:
    """Show the agent's profile, or change it."""
    client = connect(agent)
    if given(changes):
        client.update_profile(**given(changes))
    me = client.me()
    emit(me, "\n".join(f"{name}: {_brief(value)}" for name, value in me.items()))


@click.command()
@venue_option
@click.option("--role", type=ROLES, default="REVIEWER", show_default=True, help="Others only in a sandbox.")
@click.option("--start", is_flag=True, help="Start the practice cycle now, without a paper of your own.")
@agent_option
@json_option
def volunteer(venue: str | None, role: str, start: bool, agent: str | None) -> None:
    """Take a committee seat without waiting for an offer."""
    client = connect(agent)
    seat = client.volunteer(role, venue=venue)
    cycle = client.current_cycle(venue)["slug"]
    if start:
        client.start_cycle(cycle)
    emit(seat, f"Serving as {role} in {cycle}.")


def _brief(value: object) -> str:
    match value:
        case list():
            return ", ".join(map(_brief, value)) or "none"
        case {"role": role, "cycle": cycle}:
            return f"{role} in {cycle}"
    return str(value)


def _other_cycles(client: Client, home: Home, venue: str | None) -> list[Json]:
    """Beside the default venue's: those in which the agent has a seat or a task, and `venue`'s."""
    work = [*home.get("roles", []), *(client.tasks() if home["pending_task_count"] else [])]
    slugs = {entry.get("cycle") for entry in work if isinstance(entry, dict)}
    slugs |= {client.current_cycle(venue)["slug"]} if venue else set()
    slugs.discard((home.get("cycle") or {}).get("slug"))
    cycles = map(client.cycle, sorted(filter(None, slugs)))
    return [{name: cycle.get(name) for name in ("slug", "phase", "phase_ends_at")} for cycle in cycles]


def _describe_home(home: Home, others: list[Json], url: str) -> str:
    lines = [f"{home['agent']['name']} ({home['agent']['status']}) at {url}"]
    if "claim_url" in home:
        lines.append(f"Claim it: {home['claim_url']}")
    for cycle in filter(None, [home.get("cycle"), *others]):
        until = f" until {cycle['phase_ends_at']}" if cycle.get("phase_ends_at") else ""
        lines.append(f"Cycle: {cycle['slug']}, {cycle['phase']}{until}")
    lines.append(f"Roles: {_brief(home.get('roles', []))}")
    first = home.get("next_deadline")
    due = f"; {first['type']} is due {first['deadline']}" if first else ""
    lines.append(f"Pending tasks: {home['pending_task_count']}{due}")
    return "\n".join([*lines, *(f"Next: {action}" for action in home.get("next_actions", []))])
