"""Puts each value of a table beside its column's heading: "Level: II | Margin: 1.50%"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hereof.readers import limits
from hereof.readers.lines import Line, Row, Run, compose

_FIGURE = re.compile(r"[$£€] ?[\d\[]|[\d\]] ?%|\d[.,:/]\d|\d, \d{4}|^\(?\d{1,3}\)?$|^\[ ?\*+ ?\]$")
_LONGEST_FIGURE = 60
_LONGEST_HEADING = 200
_MOST_HEADING_ROWS = 4


def is_figure(text: str) -> bool:
    """An amount, rate, ratio or date, as against a heading such as "Level 2" or "2027"."""
    return len(text) <= _LONGEST_FIGURE and bool(_FIGURE.search(text))


def row_line(cells: Sequence[Sequence[Run]]) -> Line:
    runs: list[Run] = []
    any_live = False
    for cell in cells:
        is_live = any(run.text.strip() and run.style != "struck" for run in cell)
        runs += [Run(" | "), *cell] if any_live and is_live else cell
        any_live = any_live or is_live
    return replace(compose(runs) or Line(""), kind="table_row")


def label_rows(lines: Sequence[Line]) -> Iterator[Line]:
    table: list[tuple[Line, Row]] = []
    length = 0
    for line in [*lines, None]:
        if table and not (line and line.row and _extends(table, line, line.row)):
            for labelled in _labelled(table):
                length += len(labelled.text)
                limits.check_count(length, limits.MAX_CHARACTERS, "characters")
                yield labelled
            table = []
        if line and line.row:
            table.append((line, line.row))
        elif line:
            yield line


def _extends(table: list[tuple[Line, Row]], line: Line, row: Row) -> bool:
    """A table that starts a page carries on the one that ended the last, unless it is headed anew."""
    last_line, last_row = table[-1]
    if row.position > 0:
        return True
    if row.width != last_row.width or (line.page is not None and line.page == last_line.page):
        return False
    return line.text == table[0][0].text or (
        not row.stands_out and _figures(row) >= _figures(last_row)
    )


def _figures(row: Row) -> bool:
    return any(is_figure(entry.text) for entry in row.entries)


def _labelled(table: list[tuple[Line, Row]]) -> Iterator[Line]:
    rows = [row for _, row in table]
    captions = next((n for n, row in enumerate(rows) if not _is_banner(row, rows)), len(rows))
    top = captions + _count_heading_rows(rows[captions:])
    headings = _headings(rows[captions:top])
    heading_texts = {line.text for line, _ in table[:top]}
    group: list[list[Run]] = []
    for number, (line, row) in enumerate(table):
        if number < top or not headings or not line.text:
            yield line
        elif row.position < top and line.text in heading_texts:
            continue  # The headings again, on a later page.
        elif _is_banner(row, rows) and not _figures(row):
            group = [[Run(line.text)]] if len(line.text) <= _LONGEST_HEADING else []
            yield line
        else:
            cells = [
                [Run(_heading_over(headings, entry.first, entry.last)), *entry.runs]
                if entry.text
                else entry.runs
                for entry in row.entries
            ]
            yield replace(row_line([*group, *cells]), page=line.page)


def _is_banner(row: Row, rows: list[Row]) -> bool:
    """One cell across the table: a caption, or the name of the group of rows below it."""
    [first, *others] = row.entries
    across = first.first == 0 and (first.last == row.width - 1 or row.stands_out)
    return not others and across and row.width > 1 and len(rows) > 1


def _count_heading_rows(rows: list[Row]) -> int:
    if len(rows) < 2 or not _is_heading_row(rows[0], rows[1:]):
        return 0
    count = 1
    while count < min(_MOST_HEADING_ROWS, len(rows) - 1):
        above, row = rows[count - 1], rows[count]
        divides = any(
            sum(wide.first <= entry.first <= wide.last for entry in row.entries) > 1
            for wide in above.entries
            if wide.last > wide.first
        )
        still_heading = (
            any(entry.repeated for entry in row.entries)
            or (row.stands_out and not rows[-1].stands_out)
            or (divides and row.entries[0].first > 0)
        )
        if _is_banner(row, rows) or not (
            (divides and still_heading) or ((divides or still_heading) and not _figures(row))
        ):
            break
        count += 1
    return count


def _is_heading_row(row: Row, below: list[Row]) -> bool:
    if any(len(entry.text) > _LONGEST_HEADING for entry in row.entries):
        return False
    if row.stands_out and not all(other.stands_out for other in below):
        return True
    if row.entries[0].first > 0 and any(other.entries[0].first == 0 for other in below):
        return row.width > 2 or not _figures(row)  # An empty corner.
    if _figures(row) or any(entry.text.endswith((":", ";")) for entry in row.entries):
        return False
    # With two columns, it may as well be the first of a list of particulars.
    return row.width > 2 or all(map(_figures, below[:3]))


def _headings(rows: list[Row]) -> dict[int, list[str]]:
    headings: dict[int, list[str]] = {}
    for row in rows:
        for entry in row.entries:
            if entry.text and not entry.repeated:
                for column in range(entry.first, entry.last + 1):
                    headings.setdefault(column, []).append(entry.text[:_LONGEST_HEADING])
    return headings


def _heading_over(headings: dict[int, list[str]], first: int, last: int) -> str:
    names = dict.fromkeys(" ".join(headings[c]) for c in range(first, last + 1) if c in headings)
    return " / ".join(names).rstrip(":") + ": " if names else ""
