"""Checks each function in cdk.out: it fits Lambda, and it imports from its own layers alone."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from layers import contents
from layers.runtime import runtime_python

MAX_UNZIPPED_BYTES = 250 * 2**20
IMPORT = """
import importlib, json, sys
paths, modules, handler = json.loads(sys.argv[1])
sys.path[:0] = paths
for module in modules:
    importlib.import_module(module)
module, _, name = handler.rpartition(".")
getattr(importlib.import_module(module), name)
"""


@dataclass(frozen=True, slots=True)
class Package:
    """All that Lambda unpacks for one function."""

    name: str
    handler: str
    code: Path
    layers: tuple[Path, ...]
    # Libraries that the handler imports only when it needs them.
    modules: tuple[str, ...]
    environment: dict[str, str]

    @property
    def size(self) -> int:
        files = (path for folder in (self.code, *self.layers) for path in folder.rglob("*"))
        return sum(path.stat().st_size for path in files if path.is_file())


def packages_in(assembly: Path) -> Iterator[Package]:
    manifest = json.loads((assembly / "manifest.json").read_text())
    (template,) = (
        artifact["properties"]["templateFile"]
        for artifact in manifest["artifacts"].values()
        if artifact["type"] == "aws:cloudformation:stack"
    )
    resources = json.loads((assembly / template).read_text())["Resources"]
    modules = {layer.description: layer.modules for layer in contents.LAYERS}
    for resource in resources.values():
        if resource["Type"] != "AWS::Lambda::Function":
            continue
        properties = resource["Properties"]
        layers = [resources[layer["Ref"]] for layer in properties["Layers"]]
        variables = properties["Environment"]["Variables"]
        yield Package(
            name=variables["POWERTOOLS_SERVICE_NAME"],
            handler=properties["Handler"],
            code=assembly / resource["Metadata"]["aws:asset:path"],
            layers=tuple(assembly / layer["Metadata"]["aws:asset:path"] for layer in layers),
            modules=tuple(m for each in layers for m in modules[each["Properties"]["Description"]]),
            # A value that only a deployment can know is replaced by one that leads nowhere.
            environment={
                name: value if isinstance(value, str) else "https://unset.invalid"
                for name, value in variables.items()
            },
        )


def faults_of(package: Package, python: Path) -> list[str]:
    faults = []
    if package.size > MAX_UNZIPPED_BYTES:
        faults.append("It is larger than 250 MB unzipped.")
    paths = [str(package.code), *(str(layer / "python") for layer in package.layers)]
    # Isolated and without site-packages, the interpreter has nothing but its standard library.
    imported = subprocess.run(
        [
            python,
            "-I",
            "-S",
            "-B",
            "-c",
            IMPORT,
            json.dumps([paths, package.modules, package.handler]),
        ],
        env=package.environment | {"AWS_REGION": "us-east-1"},
        capture_output=True,
        text=True,
    )
    if imported.returncode:
        faults.append(f"It cannot import {package.handler}:\n{imported.stderr}")
    return faults


def main() -> None:
    python, failed = runtime_python(), False
    for package in packages_in(contents.ASSEMBLY):
        faults = faults_of(package, python)
        print(f"{package.name:<16}{package.size / 2**20:4.0f} MB  {' '.join(faults) or 'ok'}")
        failed = failed or bool(faults)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
