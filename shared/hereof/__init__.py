"""Answers about a deal's legal documents, with the exact clauses as they read today."""

from importlib import import_module
from typing import Any

from hereof.domain.amendments import ORIGINAL
from hereof.domain.errors import HereofError

__all__ = ["ORIGINAL", "HereofError", "Matter"]

# Loaded on first use: every Lambda imports this package, and none has the laptop's libraries.
Matter: Any


def __getattr__(name: str) -> Any:
    if name == "Matter":
        return import_module("hereof.local.matter").Matter
    raise AttributeError(f"module 'hereof' has no attribute {name!r}")
