"""Takes out what belongs to the page and not to the contract, and numbers the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from hereof.domain.text import Span
from hereof.readers.folios import Folio, find_folios, read_folio
from hereof.readers.joints import is_bare_label, is_form_field
from hereof.readers.lines import Line

# The footer that a filing database stamps on every page of its copy.
SOURCE_STAMP = re.compile(r"Source: .{1,120}, \d{1,2}/\d{1,2}/\d{4}")
_STAMP = re.compile(rf"{SOURCE_STAMP.pattern}|(?i:docusign envelope id): [\dA-Fa-f-]{{1,40}}")
_DIGITS = re.compile(r"\d{1,9}")
_DIVISION = re.compile(
    r"(?i)(?:section|article|clause|part|schedule|exhibit|annex|appendix|attachment)\b"
)
_TESTIMONIUM = re.compile(r"(?i)in witness|/s/")
_MOST_LINES_OF_A_MARGIN = 8
_LONGEST_MARGIN_LINE = 500

Edge = Literal[0, -1]


@dataclass(slots=True)
class _Page:
    lines: list[Line]
    printed: int | None = None


def strip_sheets(sheets: list[list[Line]], unread: Collection[int] = ()) -> list[Line]:
    """For a PDF, whose pages are numbered as a viewer numbers them."""
    for number, sheet in enumerate(sheets, 1):
        for line in sheet:
            line.page = number
    lines = _in_sequence(_without_furniture(sheets))
    for before, line in pairwise(lines):
        # A sentence must not be made out of the two sides of a missing page.
        if line.page != before.page and (line.page or 0) - 1 in unread:
            line.joint = "paragraph"
    return lines


def strip_pages(sheets: list[list[Line]]) -> list[Line]:
    """For text and HTML, which mark some page breaks or none, and are numbered as printed."""
    pages = _without_furniture(sheets)
    if len(pages) > 1 or any(page.printed is not None for page in pages):
        for page, number in zip(pages, _printed_numbers(pages), strict=True):
            for line in page.lines:
                line.page = number
    return _in_sequence(pages)


def _without_furniture(sheets: list[list[Line]]) -> list[_Page]:
    sheets = [[line for line in sheet if not _STAMP.fullmatch(line.text)] for sheet in sheets]
    # A running line can stand on either side of the page number.
    _peel_running_lines(sheets)
    pages = list(_cut_at_folios(sheets, find_folios(sheets)))
    _peel_running_lines([page.lines for page in pages])
    return pages


def _cut_at_folios(sheets: list[list[Line]], folios: dict[int, Folio]) -> Iterator[_Page]:
    """A filing that was printed from a browser has its own pages, anywhere on the new ones."""
    position = 0
    for sheet in sheets:
        page = _Page([])
        for index, line in enumerate(sheet):
            folio = folios.get(position + index)
            if folio is None or folio.start:
                page.lines.append(line if folio is None else _shortened(line, folio.start))
            if folio is not None:
                page.printed = page.printed if folio.series else folio.number
                if min(index, len(sheet) - 1 - index) > 0:
                    yield page
                    page = _Page([])
        position += len(sheet)
        if page.lines:
            yield page


def _shortened(line: Line, length: int) -> Line:
    line.text = line.text[:length]
    line.emphasis = tuple(Span(s, min(e, length)) for s, e in line.emphasis if s < length)
    line.struck_at = tuple(min(at, length) for at in line.struck_at)
    return line


def _peel_running_lines(pages: list[list[Line]]) -> None:
    """Remove, from the outside in, lines that recur at one edge of neighbouring pages."""
    if len(pages) < 2:
        return
    everywhere = Counter(line.text for page in pages for line in page)
    edge: Edge
    for edge in (0, -1):
        # How many lines at this edge of each page have been looked at and kept.
        kept = [0] * len(pages)
        running: set[str] = set()
        for _ in range(_MOST_LINES_OF_A_MARGIN):
            outermost = {
                number: page[-1 - kept[number] if edge else kept[number]].text
                for number, page in enumerate(pages)
                if len(page) > kept[number]
            }
            found = _running(outermost, everywhere, running, len(pages))
            if not found:
                break
            for number, is_first in found:
                # The first of a running header is often the only place that gives the title.
                if not edge and is_first and (number == 0 or _DIVISION.match(outermost[number])):
                    kept[number] += 1
                else:
                    del pages[number][-1 - kept[number] if edge else kept[number]]


def _running(
    outermost: dict[int, str], everywhere: Counter[str], known: set[str], page_count: int
) -> list[tuple[int, bool]]:
    """The pages whose outermost line is a running one, and whether that is its first showing."""
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for number, text in outermost.items():
        if _could_run(text):
            alike[_DIGITS.sub("#", text)].append(number)
    found: list[tuple[int, bool]] = []
    for shape, numbers in alike.items():
        texts = [outermost[number] for number in numbers]
        distinct = set(texts)
        if distinct <= known:
            found += [(number, False) for number in numbers]
        elif (
            _recurs(numbers, page_count)
            and 2 * len(numbers) > sum(everywhere[text] for text in distinct)
            and (len(distinct) == 1 or _counts_pages(shape, numbers, texts))
        ):
            known |= distinct
            found += [(number, number == numbers[0]) for number in numbers]
    return found


def _could_run(text: str) -> bool:
    return (
        0 < len(text) <= _LONGEST_MARGIN_LINE
        and not (is_bare_label(text) or is_form_field(text) or _TESTIMONIUM.match(text))
        and read_folio(text) is None
    )


def _recurs(numbers: list[int], page_count: int) -> bool:
    if len(numbers) < 3:
        return len(numbers) == page_count
    close = sum(later - earlier <= 2 for earlier, later in pairwise(numbers))
    return close >= 2 and 2 * close >= len(numbers) - 1


def _counts_pages(shape: str, numbers: list[int], texts: list[str]) -> bool:
    """Whether these lines differ only in a figure that goes up by one with each page."""
    if shape.startswith("#") or (_DIVISION.match(shape) and not re.search(r"[-–] ?#$", shape)):
        return False
    figures = [[int(digits) for digits in _DIGITS.findall(text)] for text in texts]
    steady = sum(
        [b - a for a, b in zip(first, second, strict=False) if a != b] in ([], [later - earlier])
        for (earlier, first), (later, second) in pairwise(zip(numbers, figures, strict=True))
    )
    return len(numbers) >= 3 and steady >= 0.8 * (len(numbers) - 1) and is_short(shape)


def is_short(shape: str) -> bool:
    return len(shape) <= 150 and not shape.endswith((".", ";", ":", ","))


def _printed_numbers(pages: list[_Page]) -> list[int]:
    """A page without a number of its own is counted back from the next, or on from the last."""
    counted_back: list[tuple[int, int] | None] = []
    upcoming: tuple[int, int] | None = None
    for page in reversed(pages):
        if page.printed is not None:
            upcoming = (page.printed, page.printed)
        elif upcoming:
            upcoming = (upcoming[0], upcoming[1] - 1)
        counted_back.append(upcoming)
    numbers: list[int] = []
    last_printed = 0
    for page, back in zip(pages, reversed(counted_back), strict=True):
        if page.printed is not None:
            last_printed = page.printed
            numbers.append(page.printed)
        elif back and back[0] > last_printed:
            numbers.append(max(back[1], last_printed + 1))
        elif back and back[1] >= 1:
            numbers.append(back[1])
        else:
            numbers.append(numbers[-1] + 1 if numbers else 1)
    return numbers


def _in_sequence(pages: list[_Page]) -> list[Line]:
    for page in pages:
        if page.lines and page.lines[0].joint != "paragraph":
            page.lines[0].joint = "open"
    return [line for page in pages for line in page.lines]
