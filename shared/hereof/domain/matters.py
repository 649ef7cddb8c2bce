"""A matter is one deal's documents: the unit of consistency and of isolation."""

import re
from dataclasses import dataclass

from hereof.domain.errors import InvalidInput

_NAME = re.compile(r"[^\W_][\w .&+,()'-]{0,99}")


@dataclass(frozen=True, slots=True)
class MatterId:
    tenant: str
    name: str

    def __post_init__(self) -> None:
        for kind, value in (("tenant", self.tenant), ("matter", self.name)):
            if not _NAME.fullmatch(value):
                raise InvalidInput(
                    f"A {kind} name starts with a letter or digit and has at most 100 letters,"
                    " digits, spaces and . _ - & + , ( ) '"
                )

    def __str__(self) -> str:
        return f"{self.tenant}/{self.name}"
