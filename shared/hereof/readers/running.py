"""Running headers and footers: lines that recur at one edge of neighbouring pages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Literal

from hereof.readers.folios import read_folio
from hereof.readers.joints import is_bare_label, is_form_field
from hereof.readers.lines import Line

_DIGITS = re.compile(r"\d{1,9}")
_DIVISION = re.compile(
    r"(?i)(?:section|article|clause|part|schedule|exhibit|annex|appendix|attachment)\b"
)
_OPERATIVE = re.compile(r"(?i)in witness|\[?(?:reserved|intentionally|not used|none)\b")
# Filings put this only on the pages that have a redaction, however far apart those are.
_LEGEND = re.compile(r"(?i)confidential treatment|^[*\[].{0,300}(?:omitted|redacted)")
_MOST_LINES_OF_A_MARGIN = 8
_LONGEST_MARGIN_LINE = 500
_MOST_ROWS_OF_A_MARGIN = 2

_Edge = Literal["top", "bottom"]


def peel_running_lines(pages: list[list[Line]]) -> None:
    if len(pages) < 2:
        return
    everywhere = Counter(line.text for page in pages for line in page)
    lengths = [sum(len(line.text) for line in page) for page in pages]
    # Forms and signature pages repeat their own words, so only full pages count as evidence.
    least = 0.4 * sorted(lengths)[len(lengths) * 3 // 4]
    full = {number for number, length in enumerate(lengths) if length >= least}
    _peel(pages, "top", everywhere, full)
    _peel(pages, "bottom", everywhere, full)


def _peel(pages: list[list[Line]], edge: _Edge, everywhere: Counter[str], full: set[int]) -> None:
    """From the outside in: a line is only looked at once those outside it have gone."""
    kept = [0] * len(pages)
    known: set[str] = set()
    for _ in range(_MOST_LINES_OF_A_MARGIN):
        alike: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for number, page in enumerate(pages):
            if len(page) > kept[number]:
                line = page[kept[number] if edge == "top" else -1]
                if _could_run(line):
                    alike[_DIGITS.sub("#", line.text)][number] = line.text
        found = False
        for shape, texts in alike.items():
            is_new = not known.issuperset(texts.values())
            if is_new and not _is_running(shape, texts, everywhere, full, len(pages)):
                continue
            known.update(texts.values())
            found = True
            for order, number in enumerate(texts):
                # The first of a running header is often the only place that gives the title.
                if (
                    edge == "top"
                    and is_new
                    and not order
                    and (not number or _DIVISION.match(shape))
                ):
                    kept[number] += 1
                else:
                    _remove(pages[number], kept[number] if edge == "top" else -1)
        if not found:
            return


def _remove(page: list[Line], index: int) -> None:
    del page[index]
    if 0 <= index < len(page) and page[index].joint in ("wrap", "space"):
        page[index].joint = "open"


def _could_run(line: Line) -> bool:
    text = line.text
    return (
        0 < len(text) <= _LONGEST_MARGIN_LINE
        and not (line.row and line.row.height > _MOST_ROWS_OF_A_MARGIN)
        and not (is_bare_label(text) or is_form_field(text) or _OPERATIVE.match(text))
        and read_folio(text) is None
    )


def _is_running(
    shape: str, texts: dict[int, str], everywhere: Counter[str], full: set[int], page_count: int
) -> bool:
    distinct = set(texts.values())
    if len(texts) < 2 or 2 * len(texts) <= sum(everywhere[text] for text in distinct):
        return False
    if len(distinct) > 1:
        return _counts_pages(shape, texts)
    if _LEGEND.search(shape):
        return True
    # With few pages, it has to be on all of them or all but the first.
    if page_count <= 3:
        return len(texts) >= page_count - 1 and shape[-1] not in ".;:,"
    close = [(a, b) for a, b in pairwise(texts) if b - a <= 2]
    return sum(a in full for a, _ in close) >= 2 and 2 * len(close) >= len(texts) - 1


def _counts_pages(shape: str, texts: dict[int, str]) -> bool:
    """Whether these lines differ only in a figure that goes up by one with each page."""
    names_a_division = _DIVISION.match(shape) and not re.search(r"(?:[-–]|[Pp]age) ?#", shape)
    if (
        names_a_division
        or shape.startswith(("#.", "(#"))
        or shape[-1] in ".;:,"
        or len(shape) > 150
    ):
        return False
    figures = {page: list(map(int, _DIGITS.findall(text))) for page, text in texts.items()}
    steady = sum(
        [b - a for a, b in zip(figures[earlier], figures[later], strict=False) if a != b]
        == [later - earlier]
        for earlier, later in pairwise(texts)
    )
    return len(texts) >= 3 and steady >= 0.8 * (len(texts) - 1)
