"""A hold keeps a snapshot, and all that it needs, for work that must see one text throughout."""

import time
from contextlib import suppress
from dataclasses import dataclass

from hereof.catalog.codec import decode, encode
from hereof.catalog.pinned import PinnedMatter, pin, superseded
from hereof.catalog.snapshots import SNAPSHOTS, read_head
from hereof.domain.errors import Conflict
from hereof.domain.matters import MatterId
from hereof.ports.store import Store

_HOLDS = "holds/"


@dataclass(frozen=True, slots=True)
class _Hold:
    snapshot: str
    # A holder that was killed never releases.
    expires_at: float


def hold(
    store: Store, matter: MatterId, holder: str, seconds: float, snapshot_id: str | None = None
) -> PinnedMatter:
    """Pin the current snapshot, or one that is still stored, and keep it. Call again to renew."""
    while True:
        pinned = pin(store, matter, snapshot_id)
        wanted = pinned.snapshot.id
        store.put_records(matter, {_HOLDS + holder: encode(_Hold(wanted, time.time() + seconds))})
        # A clean-up lists holds after it has moved the head, so it cannot miss this one.
        head, _ = read_head(store, matter)
        if head is not None and head.snapshot == wanted:
            return pinned
        if snapshot_id is not None and store.list_blobs(matter, SNAPSHOTS + wanted):
            return pinned
        release(store, matter, holder)
        if snapshot_id is not None:
            raise superseded(matter)


def release(store: Store, matter: MatterId, holder: str) -> None:
    store.delete_records(matter, [_HOLDS + holder])


def held_snapshots(store: Store, matter: MatterId, now: float) -> set[str]:
    """The snapshots that are held at this time. Expired holds are deleted."""
    held = set()
    for record in store.list_records(matter, _HOLDS):
        found = decode(record.body, _Hold)
        if found.expires_at <= now:
            # A conflict means that it was renewed meanwhile.
            with suppress(Conflict):
                store.delete_record(matter, record.key, record.version)
                continue
        held.add(found.snapshot)
    return held
