"""OCR on this machine, by RapidOCR. Its models come inside its wheel, so nothing is downloaded."""

import threading
from functools import cached_property
from typing import Any

from hereof.domain.errors import UnreadableFile
from hereof.ports.ocr import OcrLine


class LocalOcr:
    def __init__(self) -> None:
        # One page keeps every core busy.
        self._lock = threading.Lock()

    @cached_property
    def _engine(self) -> Any:
        try:
            from rapidocr import RapidOCR
        except ImportError as error:
            raise UnreadableFile("The OCR engine, rapidocr, is not installed.") from error
        return RapidOCR(
            params={
                "Global.log_level": "critical",
                # The reader must know of doubtful lines, to call a page unread.
                "Global.text_score": 0.0,
                # It would right each line of an upside-down page, and leave them in reverse order.
                "Global.use_cls": False,
            }
        )

    def read(self, png: bytes) -> list[OcrLine]:
        with self._lock:
            result = self._engine(png)
        if not getattr(result, "txts", None):
            return []
        height, width = result.img.shape[:2]
        lines = []
        for corners, text, score in zip(result.boxes, result.txts, result.scores, strict=True):
            left, top = (corners.min(axis=0) / (width, height)).tolist()
            right, bottom = (corners.max(axis=0) / (width, height)).tolist()
            if text.strip():
                lines.append(OcrLine(text, left, top, right, bottom, float(score)))
        return lines
