"""Reading one snapshot while the matter changes."""

import gc
import weakref

import pytest

from hereof.catalog.cache import CACHE, Cache
from hereof.catalog.holds import hold
from hereof.catalog.pinned import pin, read_whole
from hereof.domain.errors import NotFound
from hereof.domain.matters import MatterId
from hereof.ingest import cleanup
from hereof.ingest.matters import release_snapshot
from tests.support.storage import MATTER, add, contract, leftovers, storage_in, watched


@pytest.fixture
def services(tmp_path):
    services = storage_in(tmp_path)
    add(services, {"a.txt": contract("alder"), "b.txt": contract("birch")})
    return services


def test_a_document_is_a_few_reads_and_a_warm_one_only_the_head(services):
    calls = []
    store = watched(services, lambda call, given: calls.append(given[1].split("/")[0])).store
    CACHE.forget(MATTER)
    wording = pin(store, MATTER).wording("a.txt")
    assert sorted(calls) == ["descriptors", "families", "head", "revisions", "snapshots"]
    calls.clear()
    assert pin(store, MATTER).wording("a.txt") is wording
    assert calls == ["head"]


def test_an_unknown_matter_document_or_snapshot_is_not_found(services):
    pinned = pin(services.store, MATTER)
    stranger = MatterId("other", MATTER.name)
    for look_up in (
        lambda: pinned.wording("c.txt"),
        lambda: pin(services.store, stranger),
        lambda: pin(services.store, stranger, pinned.snapshot.id),
    ):
        with pytest.raises(NotFound):
            look_up()


def test_a_held_snapshot_outlives_a_replacement_until_it_is_released(services):
    held = hold(services.store, MATTER, "query", 60).snapshot.id
    add(services, {"a.txt": contract("aspen")})
    assert "alder" in pin(services.store, MATTER, held).revision("a.txt").document.text
    assert hold(services.store, MATTER, "query", 60, held).snapshot.id == held
    release_snapshot(services, MATTER, "query")
    assert leftovers(services) == set()
    with pytest.raises(NotFound, match="no longer stored"):
        hold(services.store, MATTER, "query", 60, held)


def test_a_hold_that_comes_too_late_takes_the_new_snapshot(services):
    replacements = ["aspen"]

    def replace_first(call, _):
        if call == "store.put_records" and replacements:
            add(services, {"a.txt": contract(replacements.pop())})

    pinned = hold(watched(services, replace_first).store, MATTER, "query", 60)
    assert "aspen" in pinned.revision("a.txt").document.text


@pytest.mark.parametrize("loads_text", [True, False])
def test_a_short_read_is_repeated_if_its_snapshot_is_deleted_under_it(services, loads_text):
    replacements = ["aspen"]

    def search(pinned):
        if replacements:
            add(services, {"a.txt": contract(replacements.pop())})
        if loads_text:
            pinned.wording("a.txt")
        return services.index.matching(MATTER, [pinned.entry("a.txt").revision], ["deliver"], 5)

    assert read_whole(services.store, MATTER, search)


def test_what_another_process_removed_leaves_this_ones_memory(services, monkeypatch):
    class Derived:
        pass

    revision = pin(services.store, MATTER).entry("a.txt").revision
    cached = weakref.ref(CACHE.get(MATTER, revision, "derived", lambda: (Derived(), 1)))
    kept = pin(services.store, MATTER).wording("b.txt")
    monkeypatch.setattr(cleanup, "CACHE", Cache(1))
    add(services, {"a.txt": contract("aspen")})
    assert pin(services.store, MATTER).wording("b.txt") is kept
    gc.collect()
    assert cached() is None


def test_the_cache_drops_the_least_recently_used():
    cache, loads = Cache(capacity=10), []
    for key in "abacab":
        cache.get(MATTER, key, "view", lambda key=key: (loads.append(key), 5))
    assert loads == ["a", "b", "c", "b"]
