"""The search index and the small models that feed it."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hereof.domain.matters import MatterId
from hereof.domain.text import Span

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]


class Passage(NamedTuple):
    """What is embedded and indexed: a clause, a run of short ones, or a part of a long one."""

    # In the document's text. The clauses that it overlaps follow from this.
    span: Span
    # With its headings in front.
    text: str


class Hit(NamedTuple):
    revision: str
    span: Span
    # Cosine similarity, or a BM25 score that compares only within one result.
    score: float


class SearchIndex(Protocol):
    def put(
        self, matter: MatterId, revision: str, passages: Sequence[Passage], vectors: "Vectors"
    ) -> None:
        """Replace the revision's passages. They are searchable when this returns."""

    def nearest(
        self, matter: MatterId, revisions: Collection[str], vector: "Vectors", limit: int
    ) -> list[Hit]: ...

    def matching(
        self, matter: MatterId, revisions: Collection[str], words: Sequence[str], limit: int
    ) -> list[Hit]:
        """BM25 over any of the words, stemmed. They are text, never query syntax."""

    def revisions(self, matter: MatterId) -> list[str]:
        """Every revision that has a passage."""

    def delete(self, matter: MatterId, revisions: Collection[str]) -> None: ...

    def purge(self, matter: MatterId) -> None: ...


class Embedder(Protocol):
    """Loads its model on first use, so that holding one costs nothing."""

    @property
    def name(self) -> str: ...

    def embed_passages(self, texts: Sequence[str]) -> "Vectors":
        """A unit row per text. A text past the model's limit is embedded in parts."""

    def embed_questions(self, texts: Sequence[str]) -> "Vectors": ...


class Reranker(Protocol):
    def score(self, question: str, texts: Sequence[str]) -> list[float]: ...
