"""Lines drawn through the words of a scan. An OCR engine reads straight through them."""

import re
from collections.abc import Iterator

from PIL import Image

from hereof.ports.ocr import OcrLine
from hereof.readers.pdf.marks import Box

_DARK = 255
_LOWEST_LINE = 8


def find_strikes(line: OcrLine, ink: Image.Image) -> Iterator[Box]:
    """Unbroken ink through the middle of a line, longer than any letter or dash, in pixels."""
    left, right = round(line.left * ink.width), round(line.right * ink.width)
    top, bottom = round(line.top * ink.height), round(line.bottom * ink.height)
    width, height = right - left, bottom - top
    if width <= 0 or height < _LOWEST_LINE:
        return
    pixels = ink.crop((left, top, right, bottom)).tobytes()
    rows = [pixels[y * width : (y + 1) * width] for y in range(height)]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(_strokes(rows)):
        if merged and start <= merged[-1][1] + 2:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    for start, end in merged:
        yield Box(left + start, top, left + end, bottom)


def _strokes(rows: list[bytes]) -> Iterator[tuple[int, int]]:
    height = len(rows)
    stroke = re.compile(b"\xff{%d,}" % round(0.9 * height))
    reach = max(2, round(0.13 * height))
    for y in range(round(0.3 * height), round(0.72 * height)):
        for match in stroke.finditer(rows[y]):
            start, end = match.span()
            # Letters show on both sides of a strike; under an underline or a blank they do not.
            shares = [
                rows[n].count(_DARK, start, end) / (end - start) for n in (y - reach, y + reach)
            ]
            if all(0.12 < share < 0.7 for share in shares):
                yield start, end
