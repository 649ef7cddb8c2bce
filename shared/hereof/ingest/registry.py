"""The record that says a matter exists. A purge deletes it, which tells late work to stop."""

import secrets
from dataclasses import dataclass, replace

from hereof.catalog.codec import encode
from hereof.catalog.records import read, retrying, update
from hereof.domain.matters import MatterId
from hereof.ports.services import Services
from hereof.ports.store import Store

_KEY = "matter"


@dataclass(frozen=True, slots=True)
class Registration:
    confirmed: bool = False
    # Part of every content key, and changed by each reindex so that nothing is reused.
    edition: str = ""
    # The number of the newest request to publish.
    ticket: int = 0


def registration(store: Store, matter: MatterId) -> Registration | None:
    found, _ = read(store, matter, _KEY, Registration)
    return found if found is not None and found.confirmed else None


def register(services: Services, matter: MatterId, upload_name: str) -> Registration | None:
    """Create the matter for the sake of this upload, or return None if it has gone.

    A purge deletes uploads and then this record. The upload is checked between two writes of the
    record, so either the check or the second write fails, and a purged matter never comes back.
    """
    store = services.store

    def attempt() -> Registration | None:
        found, version = read(store, matter, _KEY, Registration)
        if found is not None and found.confirmed:
            return found
        if version is None:
            version = store.swap_record(matter, _KEY, encode(Registration()), None)
        if services.uploads.find(matter, upload_name) is None:
            store.delete_record(matter, _KEY, version)
            return None
        confirmed = Registration(confirmed=True)
        store.swap_record(matter, _KEY, encode(confirmed), version)
        return confirmed

    return retrying(attempt)


def unregister(store: Store, matter: MatterId) -> None:
    store.delete_records(matter, [_KEY])


def take_ticket(store: Store, matter: MatterId) -> int | None:
    def advance(found: Registration | None) -> Registration | None:
        return replace(found, ticket=found.ticket + 1) if found and found.confirmed else None

    advanced = update(store, matter, _KEY, Registration, advance)
    return advanced.ticket if advanced else None


def start_edition(store: Store, matter: MatterId) -> None:
    edition = secrets.token_hex(8)
    update(store, matter, _KEY, Registration, lambda old: old and replace(old, edition=edition))
