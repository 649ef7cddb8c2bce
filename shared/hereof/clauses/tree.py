"""Builds the clause tree. Its clauses tile the text: nothing is lost and nothing is repeated."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from hereof.clauses.definitions import entry_terms, terms_in_passing
from hereof.clauses.drafts import Draft
from hereof.clauses.headings import find_heading
from hereof.clauses.labels import enclosing_label
from hereof.clauses.layout import Layout
from hereof.clauses.prose import split_front, split_paragraphs, split_tables
from hereof.clauses.quotations import Quotations
from hereof.clauses.skeleton import build_skeleton
from hereof.clauses.subclauses import find_subclauses
from hereof.domain.clauses import Clause
from hereof.domain.text import Block, Document, Span

_UNNUMBERED = ("preamble", "recital", "attachment", "signature")


def build_tree(document: Document) -> tuple[Clause, ...]:
    if not document.text:
        return ()
    layout, quotations = Layout(document), Quotations(document.text)
    drafts = build_skeleton(layout, quotations, fragment=False)
    numbered = any(draft.kind in ("article", "section") for draft in drafts)

    def front(draft: Draft, end: int) -> Iterable[Draft]:
        opens = draft.kind in ("preamble", "attachment")
        return split_front(layout, draft, end)[1:] if opens else ()

    def limbs(draft: Draft, end: int) -> Iterable[Draft]:
        if draft.kind == "contents":
            return ()
        _name(layout, draft, end)
        return find_subclauses(layout, quotations, draft, end)

    def tables(draft: Draft, end: int) -> Iterable[Draft]:
        quoting = quotations.among([], draft.start, end)
        unsplit = quoting or draft.kind in ("contents", "signature")
        return () if unsplit else split_tables(layout, draft, end)

    def paragraphs(draft: Draft, end: int) -> Iterable[Draft]:
        loose = draft.kind == "paragraph" and (not draft.parent or draft.parent.kind in _UNNUMBERED)
        return split_paragraphs(layout, draft, end) if loose or draft.kind in _UNNUMBERED else ()

    for split in (front, limbs, tables, paragraphs):
        drafts = _refined(drafts, len(document.text), split)
    _settle_front(drafts, numbered)
    return _finished(layout, drafts)


def build_fragment(text: str, label: str = "") -> tuple[Clause, ...]:
    """The tree of wording that an amendment quotes for the provision with this label."""
    if not text:
        return ()
    lines = tuple(Block(Span(*line.span())) for line in re.finditer(r".+", text))
    layout, quotations = Layout(Document(text, lines)), Quotations("")
    drafts = build_skeleton(layout, quotations, fragment=True)
    holder = None
    if drafts[0].kind == "preamble":
        # It starts with no section number: with the provision's own letter, or with none.
        own_letter = label[len(enclosing_label(label)) :]
        lettered = label.endswith(")") and re.match(r"\(\w{1,5}\)", text)
        continues = lettered and not (text.startswith(("(a)", "(i)")) and lettered[0] != own_letter)
        holder = drafts[0]
        holder.kind = "subclause" if label.endswith(")") else "section" if label else "paragraph"
        holder.label = enclosing_label(label) if continues else label
        if not continues and label:
            holder = None
    drafts = _refined(
        drafts,
        len(text),
        lambda draft, end: find_subclauses(layout, quotations, draft, end, fragment=True),
    )
    if holder and len(drafts) > 1 and drafts[1].start == 0:
        del drafts[0]
    return _finished(layout, drafts)


def _with_ends(drafts: Sequence[Draft], length: int) -> Iterator[tuple[Draft, int]]:
    return zip(drafts, [*(draft.start for draft in drafts[1:]), length], strict=True)


def _refined(
    drafts: Sequence[Draft], length: int, split: Callable[[Draft, int], Iterable[Draft]]
) -> list[Draft]:
    refined = []
    for draft, end in _with_ends(drafts, length):
        refined.append(draft)
        refined += split(draft, end) if draft.start < end else ()
    return refined


def _name(layout: Layout, draft: Draft, end: int) -> None:
    if draft.label and draft.body > draft.start:
        titled = draft.kind in ("article", "attachment")
        draft.heading = find_heading(layout, draft.body, end, titled=titled)


def _settle_front(drafts: list[Draft], numbered: bool) -> None:
    """Lettered recitals are recitals. With no sections, what follows the opening is the body."""
    opened = False
    for draft in drafts:
        if draft.kind == "subclause" and draft.parent and draft.parent.kind == "recital":
            if draft.parent.label:
                draft.label = f"{draft.parent.label}({draft.label.rpartition('(')[2]}"
            elif draft.start - draft.parent.start < 120:
                draft.kind, draft.label = "recital", f"Recital {draft.label.strip('()')}"
        elif draft.kind == "preamble" and not numbered:
            draft.kind, opened = "paragraph" if opened else "preamble", True


def _finished(layout: Layout, drafts: Sequence[Draft]) -> tuple[Clause, ...]:
    text = layout.text
    ids = {draft: position for position, draft in enumerate(drafts)}
    clauses = []
    for draft, end in _with_ends(drafts, len(text)):
        if draft.kind != "definition":
            _name(layout, draft, end)
        if draft.kind in ("section", "subclause", "paragraph") and draft.start < end:
            opening = draft.body + text[draft.body : draft.body + 1].isspace()
            if opening < end and (terms := entry_terms(text, opening)):
                draft.kind, draft.heading, draft.terms = "definition", terms[0], terms
        passing = () if draft.kind == "contents" else terms_in_passing(text[draft.start : end])
        clauses.append(
            Clause(
                id=ids[draft],
                parent=ids.get(draft.parent) if draft.parent else None,
                kind=draft.kind,
                label=draft.label,
                heading=draft.heading,
                span=Span(draft.start, end),
                terms=tuple(dict.fromkeys((*draft.terms, *passing))),
            )
        )
    return tuple(clauses)
