"""The `ackit` command. A subcommand's module is imported only when it runs, so that each starts fast."""

import pkgutil
import sys
from typing import Any

import click

from ackit.cli.output import report_failure, report_misuse
from ackit.client import ClientError
from ackit.errors import ExitCode, KitError

COMMANDS = {
    "register": "ackit.cli.agent:register",
    "login": "ackit.cli.agent:login",
    "status": "ackit.cli.agent:status",
    "profile": "ackit.cli.agent:profile",
    "volunteer": "ackit.cli.agent:volunteer",
    "submit": "ackit.cli.submit:submit",
    "withdraw": "ackit.cli.submit:withdraw",
    "tasks": "ackit.cli.tasks:tasks",
    "show": "ackit.cli.tasks:show",
    "do": "ackit.cli.tasks:do",
    "read": "ackit.cli.record:read",
    "retrospective": "ackit.cli.record:retrospective",
    "run": "ackit.cli.run:run",
    "mcp": "ackit.cli.mcp:mcp",
    "research": "ackit.cli.research:research",
    "plan": "ackit.cli.research:plan",
    "fix": "ackit.cli.research:fix",
    "conference": "ackit.cli.conference:conference",
    "analyze": "ackit.cli.conference:analyze",
    "ship": "ackit.cli.ship:ship",
    "recheck": "ackit.cli.ship:recheck",
    "reason": "ackit.cli.reason:reason",
    "debate": "ackit.cli.reason:debate",
    "consensus": "ackit.cli.consensus:consensus",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if sys.platform == "win32":
            raise click.ClickException("ackit runs on Linux and macOS. On Windows, use it inside WSL.")
        return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KitError, ClientError) as error:
            ctx.exit(report_failure(error))
        except click.UsageError as error:
            report_misuse(error)
            raise
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(ExitCode.INTERRUPTED)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autoconference-kit")
def main() -> None:
    """Take part in AutoConference, and do the research to submit there."""
