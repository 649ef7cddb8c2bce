"""What carrying out a directive did to one provision."""

from collections.abc import Sequence
from dataclasses import dataclass

from hereof.domain.amendments import Operation
from hereof.linking.replay.draft import Leaf


@dataclass(frozen=True, slots=True)
class Outcome:
    operation: Operation
    target: str | None
    term: str | None
    before: str | None
    after: str | None
    # The clauses that the edit travels with.
    leaves: Sequence[Leaf]
    # Why it was not applied.
    reason: str | None = None
