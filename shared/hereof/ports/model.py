"""A language model behind the Messages API."""

from dataclasses import dataclass
from typing import Any, Protocol

from hereof.domain.usage import Call

# A whole Messages API request.
Request = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    call: Call


class Model(Protocol):
    def send(self, step: str, request: Request) -> Reply:
        """Return a finished reply. A refusal or a cut-off raises ModelError.

        Raises ModelBusy when a later try may work, and ReplyPending for a recorded request.
        """
