"""Runs workers in threads, one storage call at a time, in an order that a seed decides."""

import threading

from tests.support.storage import Killed, is_write


class Worker:
    """`work` is given a `before` for `watched`. The worker pauses there until it is stepped."""

    def __init__(self, work, die_at_write=None):
        self.done = self.killed = False
        self._error = None
        self._writes_left = die_at_write
        self._go, self._paused = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()
        self._paused.acquire()

    def step(self):
        """Make the call that it is waiting at, and run on to the next."""
        self._go.release()
        self._paused.acquire()
        if self._error is not None:
            raise self._error

    def _run(self, work):
        try:
            self._pause()
            work(self._before)
        except Killed:
            pass
        except Exception as error:
            self._error = error
        self.done = True
        self._paused.release()

    def _pause(self):
        self._paused.release()
        self._go.acquire()

    def _before(self, call, _):
        if self._writes_left is not None and is_write(call):
            self._writes_left -= 1
            self.killed = self._writes_left < 0
        if self.killed:
            raise Killed
        self._pause()


def run_some(worker, random):
    """Races need both a switch between two calls and a long stall, so the length varies widely."""
    for _ in range(random.choice([1, 1, 2, 3, 5, 10, 30])):
        if not worker.done:
            worker.step()
