"""Reads the parts of a page that are only a picture."""

import io
import re
from collections.abc import Iterator

from PIL import Image, ImageDraw

from hereof.domain.errors import UnreadableFile
from hereof.ports.ocr import Ocr, OcrLine
from hereof.readers.joints import is_bare_label
from hereof.readers.pdf.marks import Box, Sheet, Word

_LEAST_CONFIDENCE = 0.8
_INK = [255] * 170 + [0] * 86
# As a share of the page: specks, punch holes and a page number come to less.
_LEAST_INK = 0.001
_WORDS_OF_A_REAL_LAYER = 50
# In pixels.
_CARD, _SLOT = 750, 100
_WORD = re.compile(r"\S+")


def recognise(sheet: Sheet, picture: bytes, ocr: Ocr | None) -> list[Word] | None:
    """The words that the text layer lacks, or None if the picture could not be read."""
    image = Image.open(io.BytesIO(picture))
    ink = image.point(_INK)
    if _inked(ink, sheet) < _LEAST_INK and not sheet.labels:
        return []
    if ocr is None:
        return None
    try:
        if sheet.labels:
            return _read_labels(sheet, image, ocr)
        lines = [line for line in ocr.read(picture) if not _is_in_layer(line, sheet)]
        strikes = [box for line in lines for box in _strikes(line, ink)]
        if strikes:
            lines = [x for x in ocr.read(_erased(image, strikes)) if not _is_in_layer(x, sheet)]
    except UnreadableFile:
        return None
    length = sum(len(line.text) for line in lines)
    if not length and not strikes:
        # Beside real text it is a photograph or a drawing. Alone, it may be handwriting.
        return [] if len(sheet.words) >= _WORDS_OF_A_REAL_LAYER else None
    if sum(line.confidence * len(line.text) for line in lines) < _LEAST_CONFIDENCE * length:
        return None
    size = _usual_height(lines) * sheet.height * 0.8
    words = [word for line in lines for word in _words(line, sheet, size)]
    scale = sheet.width / image.width
    for box in strikes:
        baseline = (box.top + box.bottom) / 2 * scale + 0.3 * size
        words.append(Word("x", box.left * scale, box.right * scale, baseline, size, "struck"))
    return words


def _inked(ink: Image.Image, sheet: Sheet) -> float:
    """The share of the page that is dark, apart from the words of its text layer."""
    rest, scale = ink.copy(), ink.width / sheet.width
    draw = ImageDraw.Draw(rest)
    for word in [] if sheet.is_recognised else sheet.words:
        box = (
            word.left - 1,
            word.baseline - word.size,
            word.right + 1,
            word.baseline + word.size / 3,
        )
        draw.rectangle([side * scale for side in box], fill=0)
    return rest.histogram()[255] / (ink.width * ink.height)


def _is_in_layer(line: OcrLine, sheet: Sheet) -> bool:
    left, right = line.left * sheet.width, line.right * sheet.width
    covered = sum(
        max(0.0, min(right, word.right) - max(left, word.left))
        for word in sheet.words
        if line.top < (word.baseline - 0.3 * word.size) / sheet.height < line.bottom
    )
    return covered > 0.5 * (right - left)


def _usual_height(lines: list[OcrLine]) -> float:
    heights = sorted(line.bottom - line.top for line in lines)
    return max(heights[len(heights) // 2], 0.001) if heights else 0.015


def _words(line: OcrLine, sheet: Sheet, size: float) -> Iterator[Word]:
    """Spread evenly over the line, and all of one size: a box says little about its type."""
    left = line.left * sheet.width
    step = (line.right - line.left) * sheet.width / max(len(line.text), 1)
    baseline = (line.top + line.bottom) / 2 * sheet.height + 0.3 * size
    for match in _WORD.finditer(line.text):
        yield Word(match[0], left + step * match.start(), left + step * match.end(), baseline, size)


def _strikes(line: OcrLine, ink: Image.Image) -> Iterator[Box]:
    """Unbroken ink through the middle of a line, longer than any letter or dash, in pixels."""
    left, right = round(line.left * ink.width), round(line.right * ink.width)
    top, bottom = round(line.top * ink.height), round(line.bottom * ink.height)
    width, height = right - left, bottom - top
    if width <= 0 or height < 8:
        return
    pixels = ink.crop((left, top, right, bottom)).tobytes()
    rows = [pixels[y * width : (y + 1) * width] for y in range(height)]
    stroke = re.compile(b"\xff{%d,}" % round(0.9 * height))
    found: list[tuple[int, int]] = []
    for y in range(round(0.3 * height), round(0.72 * height)):
        for match in stroke.finditer(rows[y]):
            start, end = match.span()
            reach = max(2, round(0.13 * height))
            # Letters show on both sides of a strike; under an underline or a blank they do not.
            sides = [
                rows[side][start:end].count(255) / (end - start) for side in (y - reach, y + reach)
            ]
            if all(0.12 < share < 0.7 for share in sides):
                found.append((start, end))
    merged: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1] + 2:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    for start, end in merged:
        yield Box(left + start, top, left + end, bottom)


def _erased(image: Image.Image, boxes: list[Box]) -> bytes:
    copy = image.copy()
    draw = ImageDraw.Draw(copy)
    for box in boxes:
        draw.rectangle(box, fill=255)
    return _png(copy)


def _read_labels(sheet: Sheet, image: Image.Image, ocr: Ocr) -> list[Word]:
    """Stacked on a small blank card, which is quick to read and keeps them from their sentences."""
    scale = image.width / sheet.width
    card = Image.new("L", (_CARD, max(_CARD, _SLOT * len(sheet.labels))), 255)
    firsts = []
    for slot, label in enumerate(sheet.labels):
        beside = (word for word in sheet.words if label.top < word.baseline < label.bottom + 2)
        firsts.append(min(beside, key=lambda word: word.left))
        box = label._replace(right=min(label.right, firsts[-1].left - 1))
        left, top, right, bottom = (round(side * scale) for side in box)
        card.paste(image.crop((left, top, right, bottom)), (_SLOT, _SLOT * slot + 5))
    words = []
    for line in ocr.read(_png(card)):
        slot = int((line.top + line.bottom) / 2 * card.height / _SLOT)
        text = line.text.replace(" ", "")
        if slot < len(firsts) and is_bare_label(text) and line.confidence >= _LEAST_CONFIDENCE:
            first = firsts[slot]
            left, right = first.left - 3 * first.size, first.left - 1.5 * first.size
            words.append(Word(text, left, right, first.baseline, first.size))
    return words


def _png(image: Image.Image) -> bytes:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()
