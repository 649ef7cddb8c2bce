"""Finds the words in a clause that point elsewhere."""

from collections.abc import Iterable

from hereof.clauses.citations import find_citations
from hereof.clauses.glossary import Glossary
from hereof.domain.clauses import Mention

__all__ = ["Glossary", "find_mentions"]


def find_mentions(text: str, terms: Glossary | Iterable[str]) -> tuple[Mention, ...]:
    """Defined terms and cross-references, in order. Build one Glossary to use on many clauses."""
    glossary = terms if isinstance(terms, Glossary) else Glossary(terms)
    citations = list(find_citations(text))
    cited = {citation.span.start for citation in citations}
    uses = (use for use in glossary.uses(text) if use.span.start not in cited)
    return tuple(sorted([*citations, *uses], key=lambda mention: mention.span))
