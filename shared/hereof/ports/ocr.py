"""Optical character recognition, a page at a time."""

from typing import NamedTuple, Protocol


class OcrLine(NamedTuple):
    text: str
    # Fractions of the page's width and height, from the top left.
    left: float
    top: float
    right: float
    bottom: float
    # From 0 to 1.
    confidence: float


class Ocr(Protocol):
    def read(self, png: bytes) -> list[OcrLine]:
        """The page's lines in reading order. Called from several threads at once.

        Raises UnreadableFile when the engine is not available or rejects the page.
        """
