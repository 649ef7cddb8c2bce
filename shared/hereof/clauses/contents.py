"""Finds tables of contents, which number things just as the clauses do."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hereof.clauses.labels import label_key
from hereof.clauses.layout import Layout
from hereof.clauses.markers import Marker
from hereof.domain.text import Span

_LONGEST_ENTRY = 260
_FEWEST_ENTRIES = 4
_TITLE = re.compile(r"(?i:table of contents|\bcontents\b|\bindex\b)")
_PROSE = re.compile(r"\b(?:shall|will|means|must|hereby|agrees?|may|is|has)\b[^\n]{12}")
_PAGE_NUMBER = re.compile(r"(?:[ .|_](?:[A-Z]-)?[0-9]{1,3}|\.{4})\s*$")
_LAST_ENTRY = re.compile(r"[^\n]{0,120}?(?:[ .|][0-9]{1,3}(?=\s)|(?=\n))")
_WORD = re.compile(r"[^\W\d_]{2,}")


def find_contents(layout: Layout, markers: Sequence[Marker]) -> list[Span]:
    """Runs of entries with no text, which are repeated further on or end in page numbers."""
    text = layout.text
    names = [_name(text, marker) for marker in markers]
    last_seen = {name: position for position, name in enumerate(names)}
    spans = [block.span for block in layout.blocks if block.in_contents]
    for first, last in _runs(text, markers, names):
        entries = range(first, last + 1)
        repeated = sum(last_seen[names[position]] > last for position in entries)
        paged = sum(
            bool(_PAGE_NUMBER.search(text[max(marker.start - 8, 0) : marker.start]))
            for marker in markers[first + 1 : last + 1]
        )
        start = markers[first].start
        title = _TITLE.search(text, max(start - 200, 0), start)
        share = 0.25 if title else 0.6
        if repeated >= share * len(entries) or (title and paged >= 0.5 * len(entries)):
            # The last marker is an entry, unless it is the first clause of the body.
            ending = _LAST_ENTRY.match(text, markers[last].end)
            if names[last] in names[first:last] or not ending:
                end = markers[last].start
            else:
                end = ending.end()
            spans.append(Span(title.start() if title else start, end))
    return _merged(text, spans)


def _name(text: str, marker: Marker) -> tuple[str, str]:
    if marker.role == "attachment":
        return label_key(marker.label), ""
    word = _WORD.search(text, marker.end, marker.end + 40)
    return label_key(marker.label), word[0].lower() if word else ""


def _runs(
    text: str, markers: Sequence[Marker], names: Sequence[tuple[str, str]]
) -> Iterator[tuple[int, int]]:
    """The first and last positions of each stretch of markers with only a title between them."""
    first = 0
    seen: set[tuple[str, str]] = set()
    for position, marker in enumerate(markers):
        seen.add(names[position])
        following = position + 1
        if (
            following < len(markers)
            and markers[following].start - marker.end < _LONGEST_ENTRY
            and not _PROSE.search(text, marker.end, markers[following].start)
            and not (names[following] in seen and names[following] in names[first : first + 3])
        ):
            continue
        if following - first >= _FEWEST_ENTRIES:
            yield first, position
        first, seen = following, set()


def _merged(text: str, spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and (
            span.start - merged[-1].end < 600
            and not _PROSE.search(text, merged[-1].end, span.start)
        ):
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def outside(markers: Sequence[Marker], spans: Sequence[Span]) -> list[Marker]:
    kept = []
    for marker in markers:
        position = bisect_left(spans, marker.start + 1, key=lambda span: span.start) - 1
        if position < 0 or marker.start >= spans[position].end:
            kept.append(marker)
    return kept
