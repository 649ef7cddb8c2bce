"""One file's contents, parsed. A revision is immutable and knows nothing of file names."""

from dataclasses import dataclass

from hereof.domain.clauses import Clause, Descriptor, Lineage, Mention, Profile
from hereof.domain.text import Document


@dataclass(frozen=True, slots=True)
class Revision:
    id: str
    document: Document
    profile: Profile
    lineage: Lineage
    # These three are parallel: a clause's id is its position in each.
    clauses: tuple[Clause, ...]
    mentions: tuple[tuple[Mention, ...], ...]
    descriptors: tuple[Descriptor, ...]
