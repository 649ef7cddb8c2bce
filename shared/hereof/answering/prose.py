"""The quotation marks and citation numbers in an answer's running text."""

import re
from collections.abc import Callable, Collection, Iterable

from hereof.domain.text import Span

_MARK = re.compile(r"[\"“”„«»'‘’]")
_SINGLE = "'‘’"
_NUMBERS = re.compile(r" ?\[(\d{1,3}(?:, ?\d{1,3})*)\]")


def quoted_in(prose: str) -> list[Span]:
    """The words between each pair of quotation marks, of any style, nested ones included."""
    found: list[Span] = []
    doubles: list[int] = []
    singles: list[int] = []
    # In 'the Lenders' consent', the quote that seemed to end at the apostrophe goes on.
    ended_at_plural = None
    for mark in _MARK.finditer(prose):
        at, single = mark.start(), mark[0] in _SINGLE
        opened = singles if single else doubles
        opens = _opens(prose, at)
        if opens is None and single:
            continue
        if opens or (opens is None and not opened):
            opened.append(at + 1)
        elif opened:
            found.append(Span(opened.pop(), at))
            if single:
                ended_at_plural = len(found) - 1 if prose[at - 1] == "s" else None
        elif single and ended_at_plural is not None and prose[at - 1] != "s":
            found[ended_at_plural], ended_at_plural = Span(found[ended_at_plural].start, at), None
    return [span for span in found if re.search(r"\w", span.of(prose))]


def _opens(prose: str, at: int) -> bool | None:
    """None where its place does not tell, as for an apostrophe inside a word."""
    before, after = prose[at - 1] if at else " ", prose[at + 1 : at + 2] or " "
    if prose[at] in "”»":
        return False
    could_open = not (before.isalnum() or before in ".,;?!)]%") and not after.isspace()
    could_close = not before.isspace() and not after.isalnum()
    if could_open != could_close:
        return could_open
    return True if could_open and prose[at] in "“„«‘" else None


def unquote(prose: str, quotes: Iterable[Span]) -> str:
    """Take the quotation marks off these words, so that they read as a paraphrase."""
    marks = {at for span in quotes for at in (span.start - 1, span.end)}
    return "".join(character for at, character in enumerate(prose) if at not in marks)


def with_only_numbers(
    prose: str, numbers: Collection[int], in_source: Callable[[str], bool]
) -> str:
    """A number with no citation would look like support. A draft's "within [30] days" stays."""

    def known(match: re.Match[str]) -> str:
        given = [int(number) for number in match[1].split(",")]
        kept = [number for number in given if number in numbers]
        lead = "".join(prose[: match.start()].split()[-1:])
        if kept == given or in_source(lead + match[0]):
            return match[0]
        return match[0].replace(match[1], ", ".join(map(str, kept))) if kept else ""

    return _NUMBERS.sub(known, prose)
