"""Shorthand for the readers' tests."""

import random
import re

from hereof.readers.read import read_document

_WORDS = (
    "borrower lender shall deliver notice within days after each fiscal quarter without consent "
    "payment obligations under applicable facility including reasonable costs incurred thereby"
)


def lines(name, data, ocr=None):
    return read_document(name, data if isinstance(data, bytes) else data.encode(), ocr).text.split(
        "\n"
    )


def emphasised(document):
    return [span.of(document.text) for block in document.blocks for span in block.emphasis]


def letters(text):
    return re.sub(r"[\W_]+", "", text)


def prose(seed, words=60):
    """A sentence that is the same for each seed and like no other."""
    chosen = random.Random(seed).choices(_WORDS.split(), k=words)
    return f"The {' '.join(chosen)}."


def check_shape(document):
    """What every reader promises of every Document."""
    text = document.text
    assert "\n".join(block.span.of(text) for block in document.blocks) == text
    for block in document.blocks:
        line = block.span.of(text)
        assert line
        assert line == " ".join(line.split())
        assert all(block.span.start <= s < e <= block.span.end for s, e in block.emphasis)
    offsets = [page.offset for page in document.pages]
    assert offsets == sorted(offsets)
    assert all(0 <= offset <= len(text) for offset in [*offsets, *document.struck_at])
    text.encode()
