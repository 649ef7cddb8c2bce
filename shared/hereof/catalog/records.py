"""Typed records, and the retry loop of a conditional write."""

import hashlib
import random
import secrets
import time
from collections.abc import Callable
from typing import TypeVar

from hereof.catalog.codec import decode, encode
from hereof.domain.errors import Conflict
from hereof.domain.matters import MatterId
from hereof.ports.store import Store

T = TypeVar("T")

_ATTEMPTS = 40
_LONGEST_PAUSE = 0.5


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def fresh_id(content: str) -> str:
    """An id is never used twice, so deleting old data cannot hit a rebuild of the same content."""
    return f"{content}-{secrets.token_hex(6)}"


def content_of(stored_id: str) -> str:
    return stored_id.partition("-")[0]


def read(store: Store, matter: MatterId, key: str, kind: type[T]) -> tuple[T | None, int | None]:
    """The value, and the version that a swap must expect."""
    record = store.get_record(matter, key)
    return (None, None) if record is None else (decode(record.body, kind), record.version)


def retrying(attempt: Callable[[], T]) -> T:
    """Run from the start again for as long as it loses a race."""
    for number in range(1, _ATTEMPTS):
        try:
            return attempt()
        except Conflict:
            time.sleep(random.uniform(0, min(0.001 * 2**number, _LONGEST_PAUSE)))
    return attempt()


def update(
    store: Store,
    matter: MatterId,
    key: str,
    kind: type[T],
    change: Callable[[T | None], T | None],
) -> T | None:
    """Store and return what `change` makes of the current value. If that is None, write nothing."""

    def attempt() -> T | None:
        value, version = read(store, matter, key, kind)
        changed = change(value)
        if changed is not None:
            store.swap_record(matter, key, encode(changed), version)
        return changed

    return retrying(attempt)
