import sys
from dataclasses import replace
from pathlib import Path

import pytest

from layers import check, contents
from layers.build import prune
from tests.harness.synthesis import synthesize

PYTHON = Path(sys.executable)


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def package(tmp_path):
    write(tmp_path / "code" / "entry.py", "from library import handler")
    write(tmp_path / "layer" / "python" / "library.py", "handler = print")
    return check.Package("f", "entry.handler", tmp_path / "code", (tmp_path / "layer",), (), {})


def test_a_function_that_fits_and_imports_passes(package):
    assert check.faults_of(package, PYTHON) == []


def test_a_function_over_the_limit_fails(package):
    with write(package.layers[0] / "model.onnx").open("wb") as sparse:
        sparse.truncate(250 * 2**20)

    assert check.faults_of(package, PYTHON) == ["It is larger than 250 MB unzipped."]


@pytest.mark.parametrize(
    "change", [{"layers": ()}, {"handler": "entry.other"}, {"modules": ("pytest",)}]
)
def test_a_function_that_cannot_import_from_its_own_layers_fails(package, change):
    (fault,) = check.faults_of(replace(package, **change), PYTHON)

    assert "cannot import" in fault


def test_the_check_reads_each_functions_layers_from_the_assembly():
    packages = {package.name: package for package in check.packages_in(synthesize())}

    assert "pypdfium2" in packages["chunk"].modules
    assert "onnxruntime" not in packages["chunk"].modules
    assert "onnxruntime" in packages["api"].modules
    assert [path.name for path in packages["api"].code.iterdir()] == ["functions"]


def test_pruning_keeps_the_aws_services_that_are_used(tmp_path):
    kept = [write(tmp_path / "botocore/data" / name) for name in ("endpoints.json", "s3/1/a.json")]
    write(tmp_path / "botocore/data/ec2/1/a.json")
    write(tmp_path / "bin/tool")

    prune(contents.BASE, tmp_path)

    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == kept
