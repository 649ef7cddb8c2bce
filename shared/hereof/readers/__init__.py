"""Bytes to text: one immutable text per document, with its blocks and pages."""
