"""A document's current wording, cut into segments and laid out in arrays for ranking."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hereof.catalog.cache import CACHE
from hereof.catalog.pinned import PinnedMatter
from hereof.domain.revisions import Revision
from hereof.domain.text import Span
from hereof.domain.wording import Node, Piece, Wording
from hereof.retrieval.passages import cut, title_of
from hereof.retrieval.provisions import Stretch
from hereof.retrieval.tree import section_of
from hereof.retrieval.words import stems

Scores = NDArray[np.float64]
Indices = NDArray[np.intp]


class Concordance:
    """Where each word stands in a list of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        rows = [stems(text) for text in texts]
        flat = list(chain.from_iterable(rows))
        self._codes = {stem: code for code, stem in enumerate(dict.fromkeys(flat))}
        self._words = np.array([self._codes[stem] for stem in flat], dtype=np.int32)
        self.lengths: Indices = np.array([len(row) for row in rows], dtype=np.intp)
        self._rows = np.repeat(np.arange(len(rows), dtype=np.int32), self.lengths)

    def counts(self, stem: str, then: str | None = None) -> Indices:
        """How often each text has the word, or the two words together."""
        found = self._words == self._codes.get(stem, -1)
        if then is not None:
            found[:-1] &= self._words[1:] == self._codes.get(then, -1)
        return np.bincount(self._rows[found], minlength=len(self.lengths))


class Sheet:
    """Arrays named for nodes follow `nodes`, and those named for segments follow `segments`."""

    def __init__(self, wording: Wording, revision: Revision) -> None:
        self.wording = wording
        self.name = wording.name
        self.nodes = list(wording.nodes.values())
        self.position = {node.id: place for place, node in enumerate(self.nodes)}
        self.segments: list[Stretch] = []
        firsts = []
        for node in self.nodes:
            firsts.append(len(self.segments))
            if node.kind != "contents":
                self.segments += [Stretch(node, span) for span in cut(node.text) or [Span(0, 0)]]
        self._first_segment = [*firsts, len(self.segments)]
        self.node_of_segment = _indices([self.position[s.node.id] for s in self.segments])
        self.segment_chars = _indices([s.span.end - s.span.start for s in self.segments])
        self.parent_of_node = _indices(
            [-1 if node.parent is None else self.position[node.parent] for node in self.nodes]
        )
        self.section_of_node = _indices(
            [self.position[section_of(wording, node).id] for node in self.nodes]
        )
        self._subtree_end = list(range(1, len(self.nodes) + 1))
        for place, parent in reversed(list(enumerate(self.parent_of_node.tolist()))):
            if parent >= 0:
                self._subtree_end[parent] = max(self._subtree_end[parent], self._subtree_end[place])
        self.body = Concordance([s.span.of(s.node.text) for s in self.segments])
        self.titles = Concordance([title_of(n.heading, n.kind, n.terms) for n in self.nodes])
        self.sources = self._sources(revision)

    def own_segments(self, node: Node) -> range:
        place = self.position[node.id]
        return range(self._first_segment[place], self._first_segment[place + 1])

    def all_segments(self, node: Node) -> range:
        """With those of its sub-clauses."""
        place = self.position[node.id]
        return range(self._first_segment[place], self._first_segment[self._subtree_end[place]])

    def chars(self, segments: range) -> int:
        return int(self.segment_chars[segments.start : segments.stop].sum())

    def _sources(self, revision: Revision) -> dict[str, Indices]:
        """By indexed document, rows of (start, end, segment): where the segment was written."""
        rows: dict[str, list[tuple[int, int, int]]] = {}
        for number, segment in enumerate(self.segments):
            for document, span in self._written_at(segment, revision):
                rows.setdefault(document, []).append((*span, number))
        return {document: np.array(found, dtype=np.intp) for document, found in rows.items()}

    def _written_at(self, segment: Stretch, revision: Revision) -> Iterator[Piece]:
        node = segment.node
        pieces = node.pieces if node.text.strip() else ()
        if not pieces and node.id < len(revision.clauses):
            pieces = (Piece(self.name, revision.clauses[node.id].span),)
        if not node.text.strip():
            yield from pieces
            return
        offset = 0
        for document, (start, end) in pieces:
            low, high = (
                max(segment.span.start - offset, 0),
                min(segment.span.end - offset, end - start),
            )
            if low < high:
                yield Piece(document, Span(start + low, start + high))
            offset += end - start


def _indices(values: Sequence[int]) -> Indices:
    return np.array(values, dtype=np.intp)


def sheet_of(matter: PinnedMatter, name: str) -> Sheet:
    def prepare() -> tuple[Sheet, int]:
        sheet = Sheet(matter.wording(name), matter.revision(name))
        return sheet, int(sheet.segment_chars.sum())

    family = matter.family_entry(name).id
    return CACHE.get(matter.id, family, ("sheet", name, matter.as_of), prepare)
