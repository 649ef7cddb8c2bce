"""Keeps what was derived from an immutable value for as long as that value is in use."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Keyed by identity, since a wording is too large to hash. It holds each key, so that no
    other value can take its address."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._kept: OrderedDict[int, tuple[object, T]] = OrderedDict()

    def get(self, source: object, derive: Callable[[], T]) -> T:
        with self._lock:
            if id(source) not in self._kept:
                self._kept[id(source)] = (source, derive())
            self._kept.move_to_end(id(source))
            if len(self._kept) > self._size:
                self._kept.popitem(last=False)
            return self._kept[id(source)][1]
