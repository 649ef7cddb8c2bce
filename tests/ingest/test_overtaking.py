"""Handlers stall at each of their calls in turn, while another change runs to its end."""

import itertools

from hereof.ingest.matters import purge_matter
from hereof.ports.queue import ChunkTask, IndexTask, SweepTask
from tests.support.pipeline import Pipeline
from tests.support.storage import MATTER, contract, storage_in


def put(pipeline, word):
    pipeline.upload("a.txt", word and contract(word))


def overtaken(folder, prepare, overtake):
    """Yields the pipeline, at rest, for each call that the tasks left by `prepare` make."""
    for moment in itertools.count():
        pipeline = Pipeline(storage_in(folder / str(moment)))
        prepare(pipeline)
        other, calls = Pipeline(pipeline.services), itertools.count()

        def stall(*_, other=other, calls=calls, moment=moment):
            if next(calls) == moment:
                overtake(other)
                other.drain()

        pipeline.drain(stall)
        if next(calls) <= moment:
            assert moment > 10
            return
        yield pipeline


def test_a_slow_replacement_does_not_undo_a_return_to_the_old_bytes(tmp_path):
    def prepare(pipeline):
        put(pipeline, "alder")
        pipeline.drain()
        put(pipeline, "birch")

    for pipeline in overtaken(tmp_path, prepare, lambda other: put(other, "alder")):
        assert pipeline.words() == {"a.txt": "alder"}
        assert pipeline.statuses() == {"a.txt": "ready"}


def test_a_sweep_does_not_delete_replaced_bytes_that_come_back(tmp_path):
    def prepare(pipeline):
        for word in ("alder", "birch"):
            put(pipeline, word)
            pipeline.drain()
        pipeline.send([SweepTask(MATTER)])

    for pipeline in overtaken(tmp_path, prepare, lambda other: put(other, "alder")):
        assert pipeline.words() == {"a.txt": "alder"}
        assert pipeline.statuses() == {"a.txt": "ready"}


def test_a_sweep_does_not_forget_a_removed_file_that_comes_back(tmp_path):
    def prepare(pipeline):
        for word in ("alder", None):
            put(pipeline, word)
            pipeline.drain()
        pipeline.send([SweepTask(MATTER)])

    for pipeline in overtaken(tmp_path, prepare, lambda other: put(other, "alder")):
        assert pipeline.words() == {"a.txt": "alder"}
        assert pipeline.statuses() == {"a.txt": "ready"}


def test_a_slow_publish_does_not_bring_back_a_deleted_file(tmp_path):
    def prepare(pipeline):
        pipeline.upload("b.txt", contract("birch"))
        pipeline.drain()
        put(pipeline, "alder")
        pipeline.drain(only=ChunkTask | IndexTask)

    for pipeline in overtaken(tmp_path, prepare, lambda other: put(other, None)):
        assert pipeline.words() == {"b.txt": "birch"}


def test_a_slow_first_upload_does_not_bring_back_a_purged_matter(tmp_path):
    def purge(other):
        purge_matter(other.services, MATTER)

    for pipeline in overtaken(tmp_path, lambda pipeline: put(pipeline, "alder"), purge):
        store = pipeline.services.store
        assert store.list_records(MATTER, "") == store.list_blobs(MATTER, "") == []
        assert pipeline.services.index.revisions(MATTER) == []
