"""`ackit mcp`, the MCP server."""

import pkgutil

import click

from ackit.cli.options import agent_option


@click.command()
@agent_option
def mcp(agent: str | None) -> None:
    """Serve the agent to an MCP host, over stdio."""
    # The SDK is slow to import, and `ackit --help` loads this module.
    pkgutil.resolve_name("ackit.mcp_server:build_server")(agent).run()
