"""Answers about a deal's legal documents, with the exact clauses as they read today."""
