"""Runs the command, or a probe, in a new process: nothing is warm unless it is meant to be."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from hereof.domain.errors import InvalidInput

MATTER = "speed"

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_ENTRY_POINT = "from hereof.cli.main import main; main()"


class Finished(NamedTuple):
    seconds: float
    peak_megabytes: float
    output: str
    errors: str

    @property
    def objects(self) -> list[Any]:
        return [json.loads(line) for line in self.output.split("\n") if line]

    @property
    def imported(self) -> set[str]:
        """Top-level modules, if the command ran with `trace_imports`."""
        lines = (line for line in self.errors.splitlines() if line.startswith("import time:"))
        return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def hereof(home: Path, *arguments: str | Path, trace_imports: bool = False) -> Finished:
    """It works on `home` alone, whatever matter or stack the user's environment names."""
    if not hasattr(os, "wait4"):
        raise InvalidInput("The speed benchmark runs on Linux and macOS only.")
    environment = os.environ | {"HEREOF_HOME": str(home), "HEREOF_MATTER": MATTER}
    for remote in ("HEREOF_ENDPOINT", "HEREOF_TENANT"):
        environment.pop(remote, None)
    python = [sys.executable, *(["-X", "importtime"] if trace_imports else [])]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        with subprocess.Popen(
            [*python, "-c", _ENTRY_POINT, *map(str, arguments)],
            stdout=output,
            stderr=errors,
            env=environment,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        # Kilobytes on Linux, and bytes on macOS.
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        finished = Finished(seconds, megabytes, output.read().decode(), errors.read().decode())
    if process.returncode:
        cause = finished.errors.strip().rpartition("\n")[2] or f"exit {process.returncode}"
        raise InvalidInput(f"`hereof {arguments[0]}` failed, so it was not timed: {cause}")
    return finished


def in_new_process(
    probe: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs
) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(probe, *args, **kwargs).result()
