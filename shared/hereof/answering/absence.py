"""What an answer may claim about the things that it did not find."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hereof.answering.replies import DraftPart
from hereof.catalog.pinned import PinnedMatter
from hereof.domain.answers import AnswerStatus, Part, PartStatus

NOT_FOUND = "Not found in the provisions that were read."
NOT_IN_DOCUMENTS = "Not in the documents."


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of the relevant text the model read."""

    every_document: bool
    # Pages and files that nobody could read.
    unread: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return self.every_document and not self.unread


def full_reading(matter: PinnedMatter, names: Iterable[str]) -> Coverage:
    unread = [
        f"{file.name} is not indexed ({file.status})." for file in matter.snapshot.unread_files
    ]
    for entry in map(matter.entry, names):
        if entry.unread_pages:
            pages = ", ".join(map(str, entry.unread_pages))
            unread.append(f"{entry.name} has pages that could not be read: {pages}.")
        if entry.stale:
            unread.append(f"{entry.name} has a newer upload that is not indexed.")
    return Coverage(every_document=True, unread=tuple(unread))


def report_parts(drafted: Sequence[DraftPart], coverage: Coverage) -> tuple[Part, ...]:
    absent: PartStatus = "not_in_documents" if coverage.complete else "not_found"
    return tuple(Part(part.question, "answered" if part.answered else absent) for part in drafted)


def overall_status(parts: Sequence[Part]) -> AnswerStatus:
    statuses = {part.status for part in parts}
    return statuses.pop() if len(statuses) == 1 else "partly_answered"


def with_finding(prose: str, status: AnswerStatus, cites_something: bool) -> str:
    """Absence is put in our own words, so that no model can overstate it."""
    finding = {"not_found": NOT_FOUND, "not_in_documents": NOT_IN_DOCUMENTS}.get(status)
    if finding is None:
        return prose
    return f"{finding} {prose}" if cites_something else finding


def caveats(drafted: Sequence[DraftPart], coverage: Coverage) -> list[str]:
    if coverage.complete:
        return []
    remedy = (
        "Some text could not be read."
        if coverage.every_document
        else "Only an extract was read; --exhaustive reads every relevant document."
    )
    notes = []
    if not all(part.answered for part in drafted):
        notes.append(f"What was not found may still be in the documents. {remedy}")
    if any(part.asks_for_all for part in drafted):
        notes.append(f"The list may be incomplete. {remedy}")
    return notes
