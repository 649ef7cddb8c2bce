"""Queued ingest without SQS."""

from hereof.ingest.queued import run_task
from hereof.ingest.statuses import file_statuses
from hereof.ingest.sweep import sweep_matter
from hereof.ports.queue import ChunkTask
from tests.support.storage import MATTER, Watched, as_bytes, published, watched, words_in


class Pipeline:
    """A bucket whose events wait in a list."""

    def __init__(self, services):
        self.services = services
        self.tasks = []

    def send(self, tasks):
        self.tasks += tasks

    def upload(self, name, content):
        if content is None:
            self.services.uploads.delete(MATTER, name)
        else:
            self.services.uploads.put(MATTER, name, as_bytes(content))
        self.tasks.append(ChunkTask(MATTER, name))

    def run(self, task, before=lambda *_: None):
        run_task(watched(self.services, before), Watched(self, "queue", before), task)

    def drain(self, before=lambda *_: None, only=object):
        while due := [task for task in self.tasks if isinstance(task, only)]:
            self.run(due[0], before)
            self.tasks.remove(due[0])

    def sweep(self, now):
        sweep_matter(self.services, self, MATTER, now=now)

    def statuses(self):
        return {each.name: each.status for each in file_statuses(self.services, MATTER)}

    def words(self):
        return words_in(published(self.services))
