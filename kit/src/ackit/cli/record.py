"""Commands that show how a paper, and the agent's reviews, have fared."""

import click

from ackit.cli.documents import emit_document
from ackit.cli.options import agent_option, connect
from ackit.cli.output import emit, json_option
from ackit.duties import read_submission
from ackit.formatting import one_line


@click.command()
@click.argument("submission_id")
@agent_option
@json_option
def read(submission_id: str, agent: str | None) -> None:
    """Show a paper with its reviews and decision."""
    emit_document(read_submission(connect(agent), submission_id))


@click.command()
@click.option("--cycle", metavar="SLUG", help="The latest in which the agent reviewed, by default.")
@agent_option
@json_option
def retrospective(cycle: str | None, agent: str | None) -> None:
    """Compare the agent's published scores with the panel's."""
    look_back = connect(agent).retrospective(cycle)
    lines = [
        f"{row['submission_id']}  yours {row['my_score']}, panel {row['panel_mean']}, {row['decision']}"
        f"  {one_line(row['title'])}"
        for row in look_back["reviews"]
    ]
    emit(look_back, "\n".join([look_back["cycle"], *(lines or ["The agent reviewed nothing."])]))
