"""Blobs and conditional records. Every call is confined to one matter."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from hereof.domain.matters import MatterId


class Record(NamedTuple):
    key: str
    body: bytes
    version: int


class Store(Protocol):
    def put_blob(self, matter: MatterId, key: str, data: bytes) -> None: ...

    def get_blob(self, matter: MatterId, key: str) -> bytes | None: ...

    def list_blobs(self, matter: MatterId, prefix: str) -> list[str]: ...

    def delete_blobs(self, matter: MatterId, keys: Iterable[str]) -> None: ...

    def get_record(self, matter: MatterId, key: str) -> Record | None:
        """A consistent read."""

    def put_records(self, matter: MatterId, bodies: Mapping[str, bytes]) -> None:
        """Write unconditionally. A body is at most 350 KB."""

    def swap_record(self, matter: MatterId, key: str, body: bytes, expected: int | None) -> int:
        """Write only over version `expected` (None: no record), or raise Conflict."""

    def list_records(
        self, matter: MatterId, prefix: str, after: str | None = None, limit: int | None = None
    ) -> list[Record]:
        """In key order, consistently."""

    def delete_records(self, matter: MatterId, keys: Iterable[str]) -> None: ...

    def purge(self, matter: MatterId) -> None:
        """Delete every blob and record of the matter, old versions too."""
