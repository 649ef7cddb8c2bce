"""Finds an interpreter of the Lambda runtime's Python version, installing one if need be."""

import shutil
import subprocess
import sys
from pathlib import Path

from layers.contents import PYTHON_VERSION, ROOT

CONDA_PREFIX = ROOT / "build" / f"python{PYTHON_VERSION}"
UV = (sys.executable, "-m", "uv")


def runtime_python() -> Path:
    from_conda = CONDA_PREFIX / "bin" / "python"
    if from_conda.exists():
        return from_conda
    if found := _installed():
        return found
    if shutil.which("micromamba"):
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(CONDA_PREFIX)]
        subprocess.run([*create, "-c", "conda-forge", f"python={PYTHON_VERSION}"], check=True)
        return from_conda
    subprocess.run([*UV, "python", "install", "--no-bin", PYTHON_VERSION], check=True)
    if found := _installed():
        return found
    raise SystemExit(f"Install Python {PYTHON_VERSION} and put it on PATH.")


def _installed() -> Path | None:
    search = subprocess.run(
        [*UV, "python", "find", "--no-project", PYTHON_VERSION], capture_output=True, text=True
    )
    return Path(search.stdout.strip()) if search.returncode == 0 else None
