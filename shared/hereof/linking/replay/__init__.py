"""Carry out directives on a working copy of a document."""
