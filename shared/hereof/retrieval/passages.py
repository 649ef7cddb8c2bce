"""Cuts a document into the passages that are embedded and indexed."""

import re
from collections.abc import Iterator, Sequence

from hereof.domain.clauses import Clause
from hereof.domain.revisions import Revision
from hereof.domain.text import Span
from hereof.ports.search import Passage

PASSAGE_VERSION = 2

PART_CHARS = 700
# A clause shorter than this says too little to be embedded alone, and joins the next.
_SHORT_CHARS = 200
_TRAIL_CHARS = 120
# Where a long clause may be cut, best first: a line, a sentence, a limb, a phrase, a word.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\n",
        r"(?:(?<=[a-z0-9)\]]{2}[.?!])|(?<=\.[”\"])) (?=[A-Z“\"(])|(?<=。)",
        r"(?<=[;:]) ",
        r" (?=\(\w{1,4}\) )",
        r"(?<=,) ",
        r" ",
    )
)


def split_passages(revision: Revision) -> list[Passage]:
    """The text of every clause but the contents."""
    text, clauses = revision.document.text, revision.clauses
    passages = []
    for run in _runs(clauses):
        whole = Span(run[0].span.start, run[-1].span.end)
        trail = _trail(run[0], clauses)
        for part in cut(whole.of(text)):
            span = Span(whole.start + part.start, whole.start + part.end)
            passages.append(Passage(span, f"{trail}: {span.of(text)}" if trail else span.of(text)))
    return passages


def title_of(heading: str, kind: str, terms: Sequence[str]) -> str:
    """What a clause is called: its heading, or the term of a definition."""
    return (heading or (terms[0] if kind == "definition" and terms else ""))[:_TRAIL_CHARS]


def cut(text: str, size: int = PART_CHARS) -> list[Span]:
    """Parts of at most `size` characters that hold all of the text but the spaces between them."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    parts = []
    while end - start > size:
        stop = _best_break(text, start + size // 3, min(start + size, end - size // 4))
        parts.append(Span(start, start + len(text[start:stop].rstrip())))
        start = stop
        while text[start].isspace():
            start += 1
    return [*parts, Span(start, end)] if start < end else parts


def _best_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if found := [match.start() for match in pattern.finditer(text, earliest, latest)]:
            return found[-1]
    return latest


def _runs(clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    run: list[Clause] = []
    for clause in clauses:
        if run and not _continues(run, clause):
            yield run
            run = []
        if clause.kind != "contents":
            run.append(clause)
    if run:
        yield run


def _continues(run: list[Clause], clause: Clause) -> bool:
    last = run[-1]
    if last.span.end - run[0].span.start >= _SHORT_CHARS:
        return False
    if clause.kind in ("contents", "definition") or last.kind == "definition":
        return False
    return clause.parent == last.id or (clause.parent == last.parent and not clause.heading)


def _trail(clause: Clause, clauses: Sequence[Clause]) -> str:
    """The two nearest headings over a clause, outermost first."""
    titles: list[str] = []
    current: Clause | None = clause
    while current is not None and len(titles) < 2:
        if title := title_of(current.heading, current.kind, current.terms):
            titles.append(title)
        current = None if current.parent is None else clauses[current.parent]
    return " > ".join(reversed(titles))[-_TRAIL_CHARS:]
