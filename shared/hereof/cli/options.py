"""Options that several commands share, and the desk that they select."""

import datetime
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from hereof.ports.desk import Desk

Command = TypeVar("Command", bound=Callable[..., Any])

matter_option = click.option(
    "--matter",
    "-m",
    envvar="HEREOF_MATTER",
    default="default",
    show_default=True,
    metavar="NAME",
    help="The deal whose documents to work on.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
document_option = click.option("--document", metavar="NAME", help="Only this document.")
replies_option = click.option(
    "--replies",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each model request to DIR, and use a reply found there in place of a call.",
)


def endpoint_options(command: Command) -> Command:
    endpoint = click.option(
        "--endpoint", envvar="HEREOF_ENDPOINT", metavar="URL", help="Use a deployed stack."
    )
    tenant = click.option(
        "--tenant", envvar="HEREOF_TENANT", metavar="NAME", help="Your tenant on that stack."
    )
    return endpoint(tenant(command))


def as_of_options(command: Command) -> Command:
    as_of = click.option(
        "--as-of",
        type=click.DateTime(["%Y-%m-%d"]),
        metavar="YYYY-MM-DD",
        help="Read the documents as they stood on this date.",
    )
    original = click.option("--original", is_flag=True, help="Read them before any amendment.")
    return as_of(original(command))


def reading_date(as_of: datetime.datetime | None, original: bool) -> datetime.date | None:
    from hereof.domain.amendments import ORIGINAL

    if as_of and original:
        raise click.UsageError("Give --as-of or --original, not both.")
    return ORIGINAL if original else as_of and as_of.date()


def open_desk(endpoint: str | None, tenant: str | None, replies: Path | None = None) -> "Desk":
    if endpoint is None:
        from hereof.local.services import open_workspace

        if tenant:
            raise click.UsageError("--tenant goes with --endpoint.")
        return open_workspace(replies=replies)
    if not tenant:
        raise click.UsageError("--endpoint needs --tenant.")
    if replies:
        raise click.UsageError("--replies works on this machine only, not with --endpoint.")
    from hereof.remote.desk import RemoteDesk

    return RemoteDesk(endpoint, tenant)
