"""The proper names in a document, kept in the snapshot so that routing loads no text."""

import re
from collections import Counter

from hereof.domain.revisions import Revision
from hereof.retrieval.words import STOP_WORDS, folded

_NAME_WORD = re.compile(r"[^\W_]{2,30}")
_OPENING_CHARS = 2_500
_CLOSING_CHARS = 1_000
_MOST_NAMES = 80


def document_names(revision: Revision) -> tuple[str, ...]:
    """Capitalised words of the opening and the signatures, and frequent ones of the body.

    They stand in where the profile missed a party, or a question uses a trade name.
    """
    text = revision.document.text
    spans = [clause.span for clause in revision.clauses if clause.kind != "contents"]
    opening = " ".join(span.of(text) for span in spans[:60])[:_OPENING_CHARS]
    signatures = [c.span.of(text) for c in revision.clauses if c.kind == "signature"]
    closing = " ".join(signatures)[:_CLOSING_CHARS] or text[-_CLOSING_CHARS:]
    counts = Counter(_NAME_WORD.findall(text))
    terms = {
        folded(word)
        for c in revision.clauses
        if c.kind == "definition"
        for term in c.terms
        for word in term.split()
    }

    def proper(word: str) -> bool:
        return not word.islower() and not word.isdigit() and word.lower() not in counts

    frequent = [word for word, count in counts.most_common() if count > 2 and proper(word)]
    ordered = [
        *[word for word in _NAME_WORD.findall(opening) if proper(word)][:100],
        *[word for word in frequent if folded(word) not in terms][:15],
        *filter(proper, _NAME_WORD.findall(closing)),
    ]
    names = dict.fromkeys(word for word in map(folded, ordered) if word not in STOP_WORDS)
    return tuple(names)[:_MOST_NAMES]
