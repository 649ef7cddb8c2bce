"""`hereof mcp`."""

import click

from hereof.cli.options import endpoint_options, open_desk


@click.command()
@click.option(
    "--matter",
    "-m",
    envvar="HEREOF_MATTER",
    metavar="NAME",
    help="Let the agent read only this matter. By default it can read them all.",
)
@endpoint_options
def mcp(matter: str | None, endpoint: str | None, tenant: str | None) -> None:
    """Serve the documents to an agent, over MCP on standard input and output."""
    from hereof.mcp.server import mcp_server

    mcp_server(open_desk(endpoint, tenant), matter).run("stdio")
