"""Frozen types that every other package shares. Nothing here does any work."""
