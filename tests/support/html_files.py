"""HTML written in code, in the manner of a filing on EDGAR."""

from html import escape

PAGE_BREAK = '<hr style="page-break-after:always">'


def html(*body, head=""):
    return f"<html><head>{head}</head><body>{''.join(body)}</body></html>".encode()


def html_of(*paragraphs):
    return html(*(f"<p>{escape(text)}</p>" for text in paragraphs))


def table(rows, heading_rows=0):
    """ "<" merges a cell to the left, and "^" upward."""
    xml = []
    for number, row in enumerate(rows):
        cells = []
        for column, text in enumerate(row):
            if text not in ("<", "^"):
                across = _merged("<", row[column + 1 :])
                down = _merged("^", [below[column] for below in rows[number + 1 :]])
                content = f"<b>{escape(text)}</b>" if number < heading_rows else escape(text)
                cells.append(f'<td colspan="{across}" rowspan="{down}">{content}</td>')
        xml.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(xml)}</table>"


def _merged(sign, cells):
    return 1 + next(count for count, cell in enumerate([*cells, None]) if cell != sign)
