"""Turns a file's bytes into a Document, whatever its format."""

from hereof.domain.errors import UnreadableFile
from hereof.domain.text import Document
from hereof.ports.ocr import Ocr
from hereof.readers import limits
from hereof.readers.limits import MAX_FILE_BYTES

__all__ = ["MAX_FILE_BYTES", "READER_VERSION", "read_document"]

# Part of every revision's id: raise it when the same bytes would give another Document.
READER_VERSION = 1


def read_document(name: str, data: bytes, ocr: Ocr | None = None) -> Document:
    """Raises UnreadableFile, with the cause and what to do about it."""
    limits.check_size(len(data), MAX_FILE_BYTES)
    from charset_normalizer import from_bytes

    from hereof.readers.plain import read_plain

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    document = read_plain(str(decoded or ""))
    if not document.text:
        raise UnreadableFile("The file has no text.")
    return document
