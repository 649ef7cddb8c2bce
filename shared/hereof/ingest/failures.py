"""The reasons given for a file that could not be taken in."""

import logging
import traceback

from hereof.domain.errors import HereofError

GAVE_UP = (
    "Reading it crashed, ran out of time or memory, or met an outage on every attempt. Add it"
    " again; if it fails again, save a fresh copy or split it."
)

_log = logging.getLogger(__name__)


def reason_for(error: Exception) -> str:
    if isinstance(error, HereofError):
        return str(error)
    # The message of an unexpected error may quote the document. Its stack cannot.
    kind = type(error).__name__
    _log.info("Unexpected %s\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
    return (
        f"hereof met an unexpected {kind} on this file. Save a fresh copy and add that, and"
        " please report the fault."
    )
