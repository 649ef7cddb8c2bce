"""From a question or a reference to provisions, with no language model."""
