"""S1: the index from which a model picks clauses."""

from collections.abc import Sequence
from dataclasses import dataclass

from hereof.catalog.pinned import PinnedMatter
from hereof.domain.questions import Question
from hereof.domain.wording import Ref
from hereof.ports.services import Services
from hereof.retrieval.ranking import rank


@dataclass(frozen=True, slots=True)
class ScanView:
    # The same for every question on a snapshot and date, so that it can be cached.
    stable: str
    variable: str
    # The clauses that it shows.
    ids: dict[str, Ref]
    # The documents that it lists, which can be opened.
    documents: dict[str, str]


def scan_view(
    services: Services, matter: PinnedMatter, question: Question, opened: Sequence[str] = ()
) -> ScanView:
    ranked = rank(services, matter, question)
    codes = {entry.name: f"D{place}" for place, entry in enumerate(matter.snapshot.entries)}
    ids: dict[str, Ref] = {}
    lines = []
    for sheet, segment in ranked.best_first():
        node = sheet.segments[segment].node
        if len(ids) < 80 and (key := f"{codes[sheet.name]}.{node.id}") not in ids:
            ids[key] = Ref(sheet.name, node.id)
            lines.append(f"{key} {' '.join(node.text[:120].split())}")
    shown = {codes[sheet.name]: sheet.name for sheet in ranked.scores}
    return ScanView(
        "Each line is an id and a clause's opening words.", "\n".join(lines), ids, shown
    )
