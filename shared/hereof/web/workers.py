"""Background threads that do not keep the process alive: Ctrl-C must not wait for a long file."""

import logging
import queue
import threading
from collections.abc import Callable

from hereof.api.problems import log_bug
from hereof.domain.errors import HereofError

logger = logging.getLogger(__name__)


class Workers:
    def __init__(self, threads: int) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def start(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def _work(self) -> None:
        while True:
            try:
                self._jobs.get()()
            except HereofError as error:
                logger.error("%s", error)
            except Exception as bug:
                log_bug(bug)
