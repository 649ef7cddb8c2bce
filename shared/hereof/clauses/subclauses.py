"""The lower levels of the tree: a clause's limbs and definitions, and the text after them."""

import re
from collections.abc import Sequence

from hereof.clauses.definitions import find_entries
from hereof.clauses.drafts import Draft
from hereof.clauses.layout import Layout
from hereof.clauses.limbs import find_limbs
from hereof.clauses.markers import Marker
from hereof.clauses.quotations import Quotations
from hereof.clauses.sentences import sentence_starts
from hereof.clauses.sequence import Placement, best_sequence

_RUNS_ON = re.compile(r"(?:[;,]|\b(?:and|or|plus|minus))\s*\Z")
_FLUSH_LINE = re.compile(r"(?<=[;,.]\n)(?=[a-z]|PROVIDED|Provided)|(?<=[;,]\n)(?=[A-Z])")
_NEW_LINE = re.compile(r"(?<=[.;,]\n)")


def find_subclauses(
    layout: Layout, quotations: Quotations, clause: Draft, end: int, *, fragment: bool = False
) -> list[Draft]:
    markers = _markers(layout, clause, end)
    if not markers:
        return []
    placements = best_sequence(
        quotations.among(markers, clause.body, end), starts_anywhere=fragment
    )
    _promote_restarts(placements)
    drafts: list[Draft] = []
    # By depth: the latest item of each open list.
    stack: list[Draft] = []
    for position, placement in enumerate(placements):
        marker = placement.marker
        del stack[placement.depth :]
        parent = stack[-1] if stack else clause
        if marker.role == "definition":
            terms = tuple(marker.label.split("\n"))
            draft = Draft("definition", marker.start, marker.start, parent, "", terms[0], terms)
        else:
            label = parent.label + marker.label if parent.kind != "attachment" else marker.label
            draft = Draft("subclause", marker.start, marker.end, parent, label)
        drafts.append(draft)
        stack.append(draft)
        following = placements[position + 1] if position + 1 < len(placements) else None
        ends_list = following is None or following.depth < placement.depth
        if ends_list and marker.role == "limb" and not placement.opens_list:
            limit = following.marker.start if following else end
            flush = _flush_start(layout, marker, limit)
            if flush is not None and not quotations.among([], marker.start, flush):
                drafts.append(Draft("paragraph", flush, flush, parent))
    return drafts


def _markers(layout: Layout, clause: Draft, end: int) -> list[Marker]:
    limbs = list(find_limbs(layout, clause.body, end))
    context = clause.parent.heading if clause.parent else ""
    # A definition that has a number is that clause, not a child of it.
    numbered = {marker.end for marker in limbs} | ({clause.body} if clause.label else set())
    entries = [
        entry
        for entry in find_entries(layout, clause.body, end, context)
        if not {entry.start, entry.start - 1} & numbered or layout.starts_line(entry.start)
    ]
    markers: list[Marker] = []
    for marker in sorted([*limbs, *entries], key=lambda marker: marker.start):
        if not markers or marker.start >= markers[-1].end:
            markers.append(marker)
    return markers if any(marker.weight > 1 for marker in markers) else []


def _promote_restarts(placements: Sequence[Placement]) -> None:
    """A second (a), (b), (c) that the first list never resumes after is beside it, not in it."""
    resumed: set[int] = set()
    later: dict[int, bool] = {}
    for position in reversed(range(len(placements))):
        placement = placements[position]
        if placement.opens_list and later.get(placement.depth - 1):
            resumed.add(position)
        later = {depth: goes_on for depth, goes_on in later.items() if depth < placement.depth}
        later[placement.depth] = not placement.opens_list
    # By the search's depth: the list's series, and its depth in the tree.
    lists: list[tuple[str, int]] = []
    for position, placement in enumerate(placements):
        series = placement.reading.series
        if placement.opens_list:
            del lists[placement.depth :]
            outer, depth = lists[-1] if lists else ("", -1)
            lists.append((series, depth + (outer != series or position in resumed)))
        placement.depth = lists[placement.depth][1]


def _flush_start(layout: Layout, last: Marker, end: int) -> int | None:
    """Where the text after a list's last limb goes back to the clause that holds the list."""
    text = layout.text
    one_sentence = _RUNS_ON.search(text[max(last.start - 8, 0) : last.start])
    line = (_NEW_LINE if one_sentence else _FLUSH_LINE).search(text, last.end, end)
    starts = [line.start()] if line else []
    if one_sentence and not layout.starts_line(last.start):
        opening = text[last.end : last.end + 2].lstrip()
        if opening[:1].islower():
            starts += [next(sentence_starts(text, last.end, end), end)]
    start = min(starts, default=end)
    if start >= end or layout.block_at(start).kind != "paragraph":
        return None
    return start
