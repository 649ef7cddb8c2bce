"""Pages of an outline. Only the documents on the page are loaded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from hereof.api.paging import Cursor, fill
from hereof.catalog.pinned import PinnedMatter
from hereof.domain.provisions import Outline, OutlineClause
from hereof.ports.wire import Page
from hereof.retrieval.outline import outline


class _Row(NamedTuple):
    part: int
    offset: int
    # One clause, or none for a document that has none.
    clauses: tuple[OutlineClause, ...]


def outline_page(matter: PinnedMatter, document: str | None, cursor: str | None) -> Page[Outline]:
    if document is None:
        names, version = [entry.name for entry in matter.snapshot.entries], matter.snapshot.id
    else:
        names, version = [document], matter.family_entry(document).id
    place = Cursor.resume(cursor, (version, document, matter.as_of))
    outlines: dict[int, Outline] = {}
    rows, more = fill(_rows(matter, names, place, outlines))
    items = tuple(
        replace(outlines[part], clauses=tuple(clause for row in run for clause in row.clauses))
        for part, run in groupby(rows, key=lambda row: row.part)
    )
    following = replace(place, part=rows[-1].part, offset=rows[-1].offset + 1) if more else None
    return Page(items, str(following) if following else None)


def _rows(
    matter: PinnedMatter, names: Sequence[str], place: Cursor, outlines: dict[int, Outline]
) -> Iterator[_Row]:
    """Each outline that is loaded on the way goes into `outlines`."""
    for part in range(place.part, len(names)):
        [outlines[part]] = outline(matter, names[part])
        clauses = outlines[part].clauses
        for offset in range(place.offset if part == place.part else 0, len(clauses) or 1):
            yield _Row(part, offset, clauses[offset : offset + 1])
