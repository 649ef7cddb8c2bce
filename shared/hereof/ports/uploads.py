"""The original files, as clients left them. They are the truth that everything is built from."""

from typing import NamedTuple, Protocol

from hereof.domain.matters import MatterId


class Upload(NamedTuple):
    name: str
    # Changes whenever the bytes do.
    tag: str
    size: int


class Uploads(Protocol):
    def matters(self, tenant: str | None) -> list[MatterId]:
        """Those that have an upload: of one tenant or, for the sweep, of all."""

    def find(self, matter: MatterId, name: str) -> Upload | None:
        """What `get` would return, without the bytes."""

    def put(self, matter: MatterId, name: str, data: bytes) -> Upload: ...

    def get(self, matter: MatterId, name: str) -> tuple[Upload, bytes] | None: ...

    def list(self, matter: MatterId) -> list[Upload]: ...

    def delete(self, matter: MatterId, name: str) -> None: ...

    def purge(self, matter: MatterId) -> None: ...
