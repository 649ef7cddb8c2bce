"""Writers on a laptop that are killed, interrupted or racing."""

import itertools
import random
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from hereof.catalog.holds import hold
from hereof.catalog.revisions import load_revision
from hereof.domain.errors import NotFound
from hereof.ingest import parsing
from hereof.ingest.files import add_files, reindex, remove_files
from hereof.ingest.matters import release_snapshot
from hereof.ingest.statuses import file_statuses
from tests.support.schedules import Worker, run_some
from tests.support.storage import (
    MATTER,
    Killed,
    add,
    contract,
    killing_at,
    leftovers,
    published,
    storage_in,
    watched,
    words_in,
    zipped,
)

BEFORE = {"a.txt": "alder", "b.txt": "birch"}


def add_words(services, words):
    return add(services, {name: contract(word) for name, word in words.items()})


def remove_if_there(services, name):
    with suppress(NotFound):
        remove_files(services, MATTER, [name])


@pytest.mark.parametrize(
    ("command", "after"),
    [
        (
            lambda services: add_words(services, {"a.txt": "aspen", "c.txt": "cedar"}),
            BEFORE | {"a.txt": "aspen", "c.txt": "cedar"},
        ),
        (lambda services: remove_if_there(services, "a.txt"), {"b.txt": "birch"}),
        (lambda services: reindex(services, MATTER), BEFORE),
    ],
    ids=["add", "remove", "reindex"],
)
def test_a_kill_at_any_write_leaves_a_whole_snapshot_and_a_rerun_finishes(tmp_path, command, after):
    for write in itertools.count():
        services = storage_in(tmp_path / str(write))
        add_words(services, BEFORE)
        with suppress(Killed):
            command(watched(services, killing_at(write)))
            break
        assert words_in(published(services)) in (BEFORE, after)
        command(services)
        assert words_in(published(services)) == after
        assert leftovers(services) == set()
    assert write > 5


_SIGKILLED = """
import os, pathlib, signal, sys
from tests.support.storage import add, contract, storage_in, watched

def before(call, _):
    if call == "index.put":
        os.kill(os.getpid(), signal.SIGKILL)

add(watched(storage_in(pathlib.Path(sys.argv[1])), before), {"a.txt": contract("aspen")})
"""


def test_a_real_kill_leaves_the_last_snapshot_and_a_truthful_status(services, tmp_path, request):
    add_words(services, BEFORE)
    child = subprocess.run(
        [sys.executable, "-c", _SIGKILLED, tmp_path], cwd=request.config.rootpath
    )
    assert child.returncode == -signal.SIGKILL
    assert words_in(published(services)) == BEFORE
    status = file_statuses(services, MATTER)[0]
    assert status.status == "processing" and "previous version" in status.reason


def test_ctrl_c_keeps_what_was_finished(services):
    def sources():
        yield "a.txt", contract("alder").encode
        assert services.embedder.embedded, "A file is finished before the next one is opened."
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_files(services, MATTER, sources())
    assert words_in(published(services)) == {"a.txt": "alder"}


def test_a_file_that_keeps_crashing_the_process_fails_and_lets_the_others_in(services, monkeypatch):
    read = parsing.read_document

    def crash(name, *rest):
        if name == "a.txt":
            raise Killed
        return read(name, *rest)

    monkeypatch.setattr(parsing, "read_document", crash)
    for _ in range(3):
        with pytest.raises(Killed):
            add_words(services, BEFORE)
    added = add_words(services, BEFORE)
    assert [status.status for status in added.values()] == ["failed", "ready"]
    assert "crashed" in added["a.txt"].reason


def test_a_crash_in_an_archive_keeps_the_members_before_it(services, monkeypatch):
    read = parsing.read_document

    def crash(name, *rest):
        if name.endswith("b.txt"):
            raise Killed
        return read(name, *rest)

    monkeypatch.setattr(parsing, "read_document", crash)
    room = {"room.zip": zipped({name: contract(word) for name, word in BEFORE.items()})}
    for _ in range(3):
        with pytest.raises(Killed):
            add(services, room)
    assert [status.status for status in add(services, room).values()] == ["ready", "failed"]


@pytest.mark.parametrize("seed", range(25))
def test_racing_writers_end_at_the_uploads_and_never_break_a_held_snapshot(services, seed):
    chance = random.Random(seed)
    add_words(services, BEFORE)

    def writer(steps):
        def work(before):
            for name, word in steps:
                if word is None:
                    remove_if_there(watched(services, before), name)
                else:
                    add_words(watched(services, before), {name: word})

        return work

    def reader(before):
        mine = watched(services, before)
        for entry in hold(mine.store, MATTER, "query", 60).snapshot.entries:
            assert load_revision(mine.store, MATTER, entry.revision)
            assert entry.revision in mine.index.revisions(MATTER)
        release_snapshot(mine, MATTER, "query")

    changes = list(itertools.product(BEFORE, ["alder", "birch", None]))
    workers = [Worker(writer(chance.choices(changes, k=2))) for _ in range(3)] + [Worker(reader)]
    while running := [worker for worker in workers if not worker.done]:
        run_some(chance.choice(running), chance)
        published(services)
    names = [upload.name for upload in services.uploads.list(MATTER)]
    uploaded = {name: services.uploads.get(MATTER, name)[1].decode() for name in names}
    assert words_in(published(services)) == words_in(uploaded)
    assert all(status.status == "ready" for status in file_statuses(services, MATTER))
