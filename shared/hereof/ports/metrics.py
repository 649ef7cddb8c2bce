"""Where a benchmark's figures are published."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

Unit = Literal["Count", "None", "Percent", "Seconds"]


class Metric(NamedTuple):
    name: str
    value: float
    unit: Unit
    dimensions: Mapping[str, str]


class Metrics(Protocol):
    def publish(self, metrics: Sequence[Metric]) -> None: ...
