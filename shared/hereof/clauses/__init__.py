"""Text to structure: the clause tree, its mentions and what the document says of itself."""
