"""Across clauses and documents: links, families, edits and the wording on a date."""
