"""Puts a page's words in reading order: prose, columns, tables and footnotes."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hereof.readers.lines import Line, Run, compose
from hereof.readers.pdf import gutters
from hereof.readers.pdf.grids import find_grids
from hereof.readers.pdf.marks import Sheet
from hereof.readers.pdf.prose import Strip, count_note_strips, note_lines, prose_lines, strips_of
from hereof.readers.tables import table_lines

_MOST_COLUMN_SPLITS = 3
_MOST_GRIDS = 50


def lay_out(sheet: Sheet) -> list[Line]:
    words = sheet.words
    tables: list[tuple[float, list[Line]]] = []
    for grid in list(find_grids(sheet.level_rules, sheet.upright_rules))[:_MOST_GRIDS]:
        inside = [word for word in words if grid.holds(word)]
        rows = grid.rows(inside)
        # One row of boxes as tall as the page is a frame around columns of prose.
        if inside and (len(rows) > 1 or grid.ys[-1] - grid.ys[0] < 0.95 * sheet.height):
            words = [word for word in words if not grid.holds(word)]
            tables.append((grid.ys[0], table_lines(rows)))
    strips = strips_of(words)
    start, end = count_note_strips(strips)
    rules = sorted(r.at for r in sheet.level_rules if r.end - r.start > 0.25 * sheet.width)
    lines: list[Line] = []
    done = 0
    for top, table in tables:
        above = max(done, bisect_left(strips, top, hi=start, key=lambda strip: strip.baseline))
        lines += [*_flow(strips[done:above], rules), *table]
        done = above
    lines += _flow(strips[done:start], rules)
    lines += [*note_lines(strips[start:end]), *prose_lines(strips[end:])]
    if sideways := compose([Run(sheet.sideways)]):
        sideways.kind = "footnote"
        lines.append(sideways)
    return lines


def _flow(strips: Sequence[Strip], rules: list[float], depth: int = 0) -> Iterator[Line]:
    margin = sorted(strip.right for strip in strips)[len(strips) * 9 // 10] if strips else 0
    done = 0
    for region in gutters.find_regions(strips):
        inside = strips[region.start : region.end]
        gutter = gutters.reading_gutter(inside, region.gutters)
        if gutter and depth < _MOST_COLUMN_SPLITS:
            yield from prose_lines(strips[done : region.start], margin)
            for number, column in enumerate(gutters.columns_of(inside, [gutter])):
                lines = list(_flow(strips_of(column), rules, depth + 1))
                if number and lines and lines[0].joint == "line":
                    lines[0].joint = "open"
                yield from lines
            done = region.end
        elif gutters.is_tabular(inside, region.gutters):
            start, end = _trimmed(strips, region)
            rows = gutters.unruled_rows(strips[start:end], region.gutters, rules)
            if start > done and (
                spanning := gutters.spanning_row(strips[start - 1], inside, region.gutters)
            ):
                rows, start = [spanning, *rows], start - 1
            yield from prose_lines(strips[done:start], margin)
            yield from table_lines(rows)
            done = end
    yield from prose_lines(strips[done:], margin)


def _trimmed(strips: Sequence[Strip], region: gutters.Region) -> tuple[int, int]:
    """Without the short lines of prose, above and below, that happen not to reach a gutter."""
    edge = region.gutters[0][1]
    start, end = region.start, region.end
    while start < end - 1 and strips[start].right < edge:
        start += 1
    last = max(
        (n for n in range(start, end) if strips[n].left < edge <= strips[n].right), default=start
    )
    while (
        last + 1 < end
        and strips[last + 1].baseline - strips[last].baseline < 1.4 * strips[last].size
    ):
        last += 1
    return start, last + 1
