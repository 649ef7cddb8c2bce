"""Stored revisions and snapshots, and a pinned view of a matter."""
