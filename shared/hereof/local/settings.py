"""The laptop's settings, from HEREOF_* environment variables."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from platformdirs import user_data_dir

from hereof.domain.errors import InvalidInput
from hereof.ports.services import DEFAULT_MAX_QUESTION_TOKENS, DEFAULT_MODEL

_PREFIX = "HEREOF_"


@dataclass(frozen=True, slots=True)
class Settings:
    home: str | None = None
    provider: Literal["anthropic", "bedrock"] = "anthropic"
    model: str = DEFAULT_MODEL
    embedder: str | None = None
    reranker: str | None = None
    prices: str | None = None
    max_question_tokens: Annotated[int, msgspec.Meta(gt=0)] = DEFAULT_MAX_QUESTION_TOKENS

    @classmethod
    def from_environment(cls) -> "Settings":
        values = {
            name.removeprefix(_PREFIX).lower(): value
            for name, value in os.environ.items()
            if name.startswith(_PREFIX) and value
        }
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, field = str(error).partition(" - at `$.")
            raise InvalidInput(f"{_PREFIX}{field.rstrip('`').upper()}: {problem}.") from None

    @property
    def folder(self) -> Path:
        return Path(self.home or user_data_dir("hereof", appauthor=False)).expanduser()
