"""HTML as filed on EDGAR or saved by Word, and Markdown."""
