"""Wires the core to SQLite and local models."""
