"""What ingest remembers: a record per upload, and a marker per distinct content."""

from dataclasses import dataclass
from typing import Literal

from hereof.catalog.codec import decode
from hereof.catalog.records import digest
from hereof.domain.matters import MatterId
from hereof.domain.snapshots import Entry
from hereof.ports.store import Store

FILES = "files/"
MARKERS = "markers/"


@dataclass(frozen=True, slots=True)
class Member:
    """A document in an upload: the file itself, or one that an archive holds."""

    name: str
    digest: str = ""
    # Covers the bytes and everything that decides what is made of them. Empty if not unpacked.
    content: str = ""
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class FileRecord:
    """How far the reading of one version of an upload has come."""

    name: str
    tag: str
    edition: str
    # Covers the versions of the code, the embedder, summaries and the edition.
    recipe: str
    summaries: bool
    # Identifies this reading, so that a worker can tell when another version has taken over.
    reading: str
    started_at: float
    attempts: int = 1
    # Written before any marker is looked at: from then on a clean-up leaves these contents alone.
    members: tuple[Member, ...] = ()
    finished: bool = False
    # Of the upload as a whole, which then has no members.
    failure: str | None = None

    @property
    def is_being_read(self) -> bool:
        return not self.finished and self.failure is None


@dataclass(frozen=True, slots=True)
class Marker:
    """Names the revision of some content. It is written before the revision and is ready last."""

    # Without a name: a revision knows nothing of file names.
    entry: Entry
    stage: Literal["writing", "parsed", "ready"]
    failure: str | None = None
    # How many the index should hold, once it is ready.
    passages: int = 0


def file_key(name: str) -> str:
    return FILES + digest(name)


def file_records(store: Store, matter: MatterId) -> dict[str, FileRecord]:
    records = (decode(record.body, FileRecord) for record in store.list_records(matter, FILES))
    return {record.name: record for record in records}


def markers(store: Store, matter: MatterId) -> dict[str, Marker]:
    return {
        record.key.removeprefix(MARKERS): decode(record.body, Marker)
        for record in store.list_records(matter, MARKERS)
    }
