"""Cuts lists into pages by size, so that no response nears Lambda's limit of 6 MB."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from hereof.domain.errors import Conflict, InvalidInput

T = TypeVar("T")

# Lambda counts the body after escaping it again, which can triple it.
PAGE_BYTES = 1_000_000

_CURSOR = re.compile(r"([0-9a-f]{16})\.(\d{1,9})\.(\d{1,9})")


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place in one version of a list. Pages of two versions are never mixed."""

    version: str
    # Which document, in a list that runs over several.
    part: int = 0
    offset: int = 0

    @classmethod
    def resume(cls, text: str | None, contents: object) -> "Cursor":
        """`contents` is anything that changes whenever the list does."""
        version = hashlib.sha256(msgspec.json.encode(contents)).hexdigest()[:16]
        if text is None:
            return cls(version)
        match = _CURSOR.fullmatch(text)
        if match is None:
            raise InvalidInput("The cursor must be the `next` of the page before.")
        if match[1] != version:
            raise Conflict("The documents have changed since the page before. Start again.")
        return cls(version, int(match[2]), int(match[3]))

    def page(self, rest: Iterable[T]) -> tuple[tuple[T, ...], str | None]:
        """A page of the items from this place on, and the cursor of the next."""
        items, more = fill(rest)
        return items, str(replace(self, offset=self.offset + len(items))) if more else None

    def __str__(self) -> str:
        return f"{self.version}.{self.part}.{self.offset}"


def fill(items: Iterable[T], limit: int | None = None) -> tuple[tuple[T, ...], bool]:
    """The first items that fit a page, at least one, and whether any are left."""
    taken: list[T] = []
    size = 0
    for item in items:
        size += len(msgspec.json.encode(item))
        if taken and (size > PAGE_BYTES or len(taken) == limit):
            return tuple(taken), True
        taken.append(item)
    return tuple(taken), False
