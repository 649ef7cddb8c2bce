"""Where each document stands now: the uploads, joined with what has been made of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from hereof.domain.matters import MatterId
from hereof.domain.snapshots import Entry
from hereof.ingest.ledger import FileRecord, Marker, Member, file_records, markers
from hereof.ingest.refusals import refusals
from hereof.ingest.registry import registration
from hereof.ports.services import Services
from hereof.ports.uploads import Upload
from hereof.readers.files import is_clutter


@dataclass(frozen=True, slots=True)
class Standing:
    """A document that is ready (it has an entry), has failed, or is still being read."""

    name: str
    upload: str
    # Of its present bytes, where they are known.
    digest: str = ""
    entry: Entry | None = None
    failure: str | None = None

    @property
    def is_waiting(self) -> bool:
        return self.entry is None and self.failure is None


def survey(services: Services, matter: MatterId) -> list[Standing]:
    uploads = [upload for upload in services.uploads.list(matter) if not is_clutter(upload.name)]
    records = file_records(services.store, matter)
    found = markers(services.store, matter)
    registered = registration(services.store, matter)
    edition = registered.edition if registered else ""
    standings = [
        standing
        for upload in uploads
        for standing in _standings(upload, records.get(upload.name), found, edition)
    ]
    stored = {upload.name for upload in uploads}
    standings += [
        Standing(refused.name, refused.name, failure=refused.reason)
        for refused in refusals(services.store, matter)
        if refused.name not in stored
    ]
    return _with_distinct_names(standings)


def _standings(
    upload: Upload, record: FileRecord | None, found: Mapping[str, Marker], edition: str
) -> Iterator[Standing]:
    if record is None or record.tag != upload.tag:
        yield Standing(upload.name, upload.name)
        return
    for member in record.members or (Member(upload.name),):
        standing = Standing(member.name, upload.name, member.digest)
        marker = found.get(member.content)
        failure = member.failure or record.failure or (marker.failure if marker else None)
        if record.edition != edition:
            yield standing
        elif failure:
            yield replace(standing, failure=failure)
        elif record.finished and marker is not None and marker.stage == "ready":
            yield replace(standing, entry=marker.entry)
        else:
            yield standing


def _with_distinct_names(standings: list[Standing]) -> list[Standing]:
    """An archive can repeat a name, or hold "a.pdf" beside an upload named "deal.zip/a.pdf"."""
    named: dict[str, Standing] = {}
    wanted = {standing.name for standing in standings}
    for standing in sorted(standings, key=lambda each: each.name != each.upload):
        if standing.name in named:
            names = (f"{standing.name} ({number})" for number in count(2))
            free = next(name for name in names if name not in wanted and name not in named)
            standing = replace(standing, name=free)
        named[standing.name] = standing
    return [named[name] for name in sorted(named)]
