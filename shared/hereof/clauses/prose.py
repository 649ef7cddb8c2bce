"""Divides text that has no numbers: tables, recitals and plain paragraphs."""

import re
from collections.abc import Iterator

from hereof.clauses.drafts import Draft
from hereof.clauses.layout import Layout
from hereof.clauses.sentences import sentence_starts
from hereof.domain.clauses import ClauseKind

# Lines shorter than this, such as titles and addresses, are kept together.
_SHORT_LINE = 100
# Unnumbered text that is run together is divided at a sentence, once it is this long.
_LONG_PARAGRAPH = 2500

_RECITALS = (
    r"(?:R ?E ?C ?I ?T ?A ?L ?S?|W ?I ?T ?N ?E ?S ?S ?E ?T ?H|BACKGROUND|PRELIMINARY STATEMENTS?)\b"
    r"|(?<![^\n])(?:Recitals?|Background|Preliminary Statements?|Witnesseth):?(?=\n| [A-Z(])"
)
_FRONT = re.compile(
    rf"(?<!\S)(?:(?P<heading>{_RECITALS})|(?P<recital>WHEREAS|Whereas)\b"
    r"|(?P<operative>NOW,? (?i:therefore|wherefore|it is)|Now,? [Tt]herefore"
    r"|IT IS (?:HEREBY )?AGREED|Accordingly, (?:the parties|in consideration)))"
)


def split_front(layout: Layout, preamble: Draft, end: int) -> list[Draft]:
    """The opening words, each recital, and the words of agreement."""
    drafts = [preamble]
    parent = preamble if preamble.kind == "attachment" else preamble.parent
    for match in _FRONT.finditer(layout.text, preamble.body, end):
        start, last = match.start(), drafts[-1]
        kind: ClauseKind = "preamble" if match["operative"] else "recital"
        if start == last.start:
            last.kind = kind
        # "RECITALS", "A." or "(1)" belongs with the "WHEREAS" that follows it.
        elif not (last.kind == "recital" and start - last.start < 30):
            number = re.search(r"(?<!\S)\(?\w[.)] \Z", layout.text[max(start - 5, 0) : start])
            start -= len(number[0]) if number and start - len(number[0]) > last.start else 0
            drafts.append(Draft(kind, start, start, parent))
    return drafts


def split_tables(layout: Layout, clause: Draft, end: int) -> Iterator[Draft]:
    """A node for each table in the clause's own text, and one for the text that resumes."""
    first = layout.block_index(clause.start)
    parent = clause.parent if clause.kind in ("paragraph", "preamble") else clause
    # Rows that go on from the row that the clause starts in are the clause's own.
    in_table = opened_in_table = layout.blocks[first].kind == "table_row"
    for index in range(first + 1, layout.block_index(end - 1) + 1):
        block = layout.blocks[index]
        if block.kind != "footnote" and (block.kind == "table_row") != in_table:
            in_table = not in_table
            if in_table or not opened_in_table:
                start = block.span.start
                yield Draft("table" if in_table else "paragraph", start, start, parent)
            opened_in_table = False


def split_paragraphs(layout: Layout, draft: Draft, end: int) -> Iterator[Draft]:
    """Further nodes for unnumbered text. A short line is kept with the paragraph that it heads."""
    parent = draft if draft.kind in ("attachment", "signature") else draft.parent
    kind: ClauseKind = draft.kind if draft.kind in ("preamble", "recital") else "paragraph"
    since, complete = draft.start, False
    for index in range(layout.block_index(draft.start), layout.block_index(end - 1) + 1):
        block = layout.blocks[index]
        start, stop = max(block.span.start, draft.start), min(block.span.end, end)
        full = start - since > _LONG_PARAGRAPH
        headed = block.kind == "heading" and start - since > _SHORT_LINE
        if start < stop and (full or headed or (complete and not layout.text[start].islower())):
            since = start
            yield Draft(kind, start, start, parent)
        if stop - since > _LONG_PARAGRAPH:
            for sentence in sentence_starts(layout.text, start, stop):
                if sentence - since > _LONG_PARAGRAPH // 2 and stop - sentence > _SHORT_LINE:
                    since = sentence
                    yield Draft(kind, sentence, sentence, parent)
        complete = stop - start >= _SHORT_LINE or (
            stop - start > 30 and layout.text[stop - 1] in ".。"
        )
