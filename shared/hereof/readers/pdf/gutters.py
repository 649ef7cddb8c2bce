"""White space that runs down a page: between columns of prose, or of a table without rules."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from hereof.readers.headings import is_figure
from hereof.readers.joints import is_bare_label, is_form_field, opens_clause
from hereof.readers.pdf.marks import Word
from hereof.readers.pdf.prose import Strip, prose_lines, strips_of
from hereof.readers.tables import Cell

Gap = tuple[float, float]

# In font sizes. The spaces of justified text can be as wide, but they do not line up.
_NARROWEST = 0.9
_FAR = 1e9
_WORDS_OF_PROSE = 4


@dataclass(slots=True)
class Region:
    """Strips `start` up to `end`, none of which crosses the gutters."""

    start: int
    end: int
    gutters: list[Gap]


def find_regions(strips: Sequence[Strip]) -> Iterator[Region]:
    done = index = 0
    while index < len(strips):
        gutters = _seeds(strips, index)
        end = index + 1
        while gutters and end < len(strips) and (kept := _kept(gutters, strips, end, end - 1)):
            gutters, end = kept, end + 1
        start = index
        while gutters and start > done and (kept := _kept(gutters, strips, start - 1, start)):
            gutters, start = kept, start - 1
        if gutters:
            yield Region(start, end, gutters)
            done = end
        index = end


def columns_of(strips: Sequence[Strip], gutters: list[Gap]) -> list[list[Word]]:
    middles = [(left + right) / 2 for left, right in gutters]
    columns: list[list[Word]] = [[] for _ in range(len(gutters) + 1)]
    for strip in strips:
        for word in strip.words:
            columns[bisect_left(middles, word.left)].append(word)
    return columns


def reading_gutter(strips: Sequence[Strip], gutters: list[Gap]) -> Gap | None:
    """A gutter that the eye does not cross: each side is prose, or one party's signature."""
    for gutter in gutters:
        sides = [strips_of(words) for words in columns_of(strips, [gutter])]
        if all(any(is_form_field(strip.text) for strip in side) for side in sides):
            return gutter
        left, right = sides
        if len(left) >= 4 and len(right) >= 2 and all(map(_is_prose, sides)):
            widths = [max(s.right for s in side) - min(s.left for s in side) for side in sides]
            if min(widths) > 0.4 * max(widths):
                return gutter
    return None


def is_tabular(strips: Sequence[Strip], gutters: list[Gap]) -> bool:
    divided = [pieces for strip in strips if len(pieces := _pieces(strip, gutters)) > 1]
    with_figures = sum(any(is_figure(piece.text) for piece in row.values()) for row in divided)
    wide = max(right - left for left, right in gutters) > 1.8 * strips[0].size
    return (len(divided) >= 2 and (wide or len(divided) >= 4)) or (
        with_figures > 0 and len(gutters) > 1 and wide
    )


def unruled_rows(
    strips: Sequence[Strip], gutters: list[Gap], rules: Sequence[float]
) -> list[list[Cell]]:
    """`rules` are the heights of the page's long level rules, in order."""
    steps = [b.baseline - a.baseline for a, b in pairwise(strips)]
    rows: list[dict[int, list[Strip]]] = []
    for index, strip in enumerate(strips):
        pieces = _pieces(strip, gutters)
        above = strips[index - 1]
        is_apart = (
            not index
            or steps[index - 1] > min(1.15 * min(steps) + 0.5, 1.5 * strip.size)
            or bisect_left(rules, above.baseline) < bisect_left(rules, strip.baseline)
        )
        if not rows or _starts_row(pieces, rows[-1], is_apart, len(gutters) + 1):
            rows.append({})
        for column, piece in pieces.items():
            rows[-1].setdefault(column, []).append(piece)
    margins = [left for left, _ in gutters] + [max(strip.right for strip in strips)]
    return [[Cell(prose_lines(row[n], margins[n]), n, n + 1) for n in sorted(row)] for row in rows]


def spanning_row(strip: Strip, strips: Sequence[Strip], gutters: list[Gap]) -> list[Cell] | None:
    """The line above a table, if it holds headings that each stand over several columns."""
    phrases = _phrases(strip)
    if strips[0].baseline - strip.baseline > 2.6 * strip.size or strip.text.endswith((".", ":")):
        return None
    if (len(phrases) == 1 and strip.left < gutters[0][1]) or any(len(p.words) > 8 for p in phrases):
        return None
    edges = [min(s.left for s in strips), *((a + b) / 2 for a, b in gutters)]
    edges.append(max(s.right for s in strips))
    cells: list[Cell] = []
    for phrase in phrases:
        start = max(bisect_left(edges, phrase.left + 1) - 1, cells[-1].end if cells else 0)
        end = max(min(bisect_left(edges, phrase.right - 1), len(edges) - 1), start + 1)
        cells.append(Cell(prose_lines([phrase]), start, end))
    return cells


def _gaps(words: Sequence[Word], narrowest: float) -> list[Gap]:
    gaps, reach = [], -_FAR
    for word in words:
        if word.left - reach >= narrowest:
            gaps.append((reach, word.left))
        reach = max(reach, word.right)
    return [*gaps, (reach, _FAR)]


def _seeds(strips: Sequence[Strip], index: int) -> list[Gap]:
    """The wide gaps inside a line, other than the tab after a clause's number."""
    strip = strips[index]
    words = strip.words
    # Two columns need not share their baselines.
    if index + 1 < len(strips) and strips[index + 1].baseline - strip.baseline < 0.9 * strip.size:
        words = sorted([*words, *strips[index + 1].words], key=lambda word: word.left)
    gaps = _gaps(words, _NARROWEST * strip.size)[1:-1]
    if not gaps:
        return []
    before = " ".join(word.text for word in words if word.left < gaps[0][0])
    is_number = is_bare_label(before) or (len(before) <= 16 and opens_clause(before))
    return gaps[1:] if is_number and (len(gaps) == 1 or len(words) > 2 * len(gaps) + 4) else gaps


def _kept(gutters: list[Gap], strips: Sequence[Strip], index: int, neighbour: int) -> list[Gap]:
    """What is left of the gutters if this strip joins the region, or nothing if it can't."""
    strip = strips[index]
    if abs(strip.baseline - strips[neighbour].baseline) > 4.5 * strip.size:
        return []
    narrowest = _NARROWEST * strip.size
    gaps = _gaps(strip.words, narrowest)
    kept: list[Gap] = []
    for left, right in gutters:
        first = bisect_left(gaps, left, key=lambda gap: gap[1])
        last = bisect_left(gaps, right, key=lambda gap: gap[0])
        parts = [(max(left, a), min(right, b)) for a, b in gaps[first:last]]
        parts = [(a, b) for a, b in parts if b - a >= narrowest]
        # A line that stands alone in the middle of a gutter is a title or a page number.
        if len(parts) > 1 and len(gaps) == 2:
            return []
        kept += parts
    is_prose = len(gaps) == 2 or len(strip.words) > 6 * (len(gaps) - 1)
    if len(kept) < len(gutters) and not (is_prose and _spares_middle(gutters, kept)):
        return []
    return kept


def _spares_middle(gutters: list[Gap], kept: list[Gap]) -> bool:
    """Prose in columns runs over the tabs after its clause numbers, and over chance gaps."""
    return (
        len(kept) == 1 and len(gutters) <= 4 and kept[0][1] - kept[0][0] < 60 and kept[0][0] > 200
    )


def _phrases(strip: Strip) -> list[Strip]:
    gaps = _gaps(strip.words, _NARROWEST * strip.size)[1:-1]
    return list(_pieces(strip, gaps).values())


def _pieces(strip: Strip, gutters: list[Gap]) -> dict[int, Strip]:
    columns = enumerate(columns_of([strip], gutters))
    return {n: Strip(words, strip.baseline, strip.size) for n, words in columns if words}


def _is_prose(strips: list[Strip]) -> bool:
    if not strips or median(len(strip.words) for strip in strips) < _WORDS_OF_PROSE:
        return False
    runs_on = sum(strip.text[0].islower() for strip in strips)
    undivided = sum(len(_phrases(strip)) == 1 for strip in strips)
    return 5 * runs_on >= len(strips) and 2 * undivided >= len(strips)


def _starts_row(
    pieces: dict[int, Strip], row: dict[int, list[Strip]], is_apart: bool, width: int
) -> bool:
    """As against carrying on the cells of the row above, whose words wrapped."""
    if is_apart:
        return True
    figures = {n for n, piece in pieces.items() if is_figure(piece.text)}
    above = {n for n, cell in row.items() if any(is_figure(strip.text) for strip in cell)}
    if 0 in pieces and 0 in row and len(pieces) > 1:
        if figures or above:
            return bool(figures) or len(pieces) == width
        return pieces[0].text[0] in '"“' or (len(pieces) == width > 2 and not _is_bold(pieces))
    return len(pieces) > 1 and bool(figures) and (not above or figures <= above)


def _is_bold(pieces: dict[int, Strip]) -> bool:
    return all(word.style == "emphasis" for piece in pieces.values() for word in piece.words)
