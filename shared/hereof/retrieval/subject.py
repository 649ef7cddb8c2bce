"""What a question asks, less the words that only say which document is meant.

Names match the preamble, the notices and the signatures, and would push out the answer.
"""

import re
from collections.abc import Iterator

from hereof.retrieval.directory import INSTRUMENTS, LEGAL_FORMS, Token, tokens_of
from hereof.retrieval.routing import Route
from hereof.retrieval.words import STOP_WORDS, words

# A full stop after "Inc" or an initial ends nothing.
_BREAK = re.compile(r"(?<=[;?\n])|(?<=[a-z)\"”]{4}\.) (?=[A-Z])")
_ASKS = re.compile(
    r"\W*(?:wh(?:at|en|ere|ich|o|om|ose|y)|how|is|are|do|does|did|can|may|must|list)\b|.*\?\s*$",
    re.IGNORECASE | re.DOTALL,
)
_OPENING_CHARS = 30_000
_ROLE = r"[^“\"\n]{0,250}?\([^()“\"]{0,60}[“\"]([A-Z][^“”\"\n]{1,40}?)[,.]?[”\"]"
# A name that is in the text more often than this is the document's own word for that party.
_FORMAL_USES = 25
_MOST_NAMES = 12


def subject_of(text: str, route: Route, agreement: str) -> str:
    """`agreement` is the text of the document that is meant, or "" if that is not clear."""
    parts = [part for part in _BREAK.split(text) if words(part)]
    asking = list(_asking(parts, route))
    if asking and len(asking) < len(parts):
        # The names have been given. Capitals in what is left are more likely defined terms.
        named = {token.word for part in parts if part not in asking for token in tokens_of(part)}
        names = route.party_words & named
    else:
        asking, names = parts, route.party_words
    rest = " ".join(" ".join(asking).split())
    for run in reversed(_name_runs(rest, names)[:_MOST_NAMES]):
        name = rest[run[0].start : run[-1].end]
        rest = rest[: run[0].start] + _as_called(name, agreement) + rest[run[-1].end :]
    return " ".join(rest.split()) if words(rest) else text


def _as_called(name: str, agreement: str) -> str:
    """The document's own word for a party: "Borrower" for "Acme"."""
    if not agreement or agreement.count(name) > _FORMAL_USES:
        return name if agreement else ""
    role = re.search(f"(?i:{re.escape(name)})\\b{_ROLE}", agreement[:_OPENING_CHARS])
    return role[1] if role else name


def _asking(parts: list[str], route: Route) -> Iterator[str]:
    naming = False
    for place, part in enumerate(parts):
        # Parties are often listed with semicolons between them.
        runs_on = naming and parts[place - 1].endswith(";") and place < len(parts) - 1
        naming = not _ASKS.match(part) and (runs_on or _only_names(part, route))
        if not naming or (place == len(parts) - 1 and not _ASKS.match("".join(parts[:place]))):
            yield part


def _only_names(part: str, route: Route) -> bool:
    tokens = [token for token in tokens_of(part) if token.word not in STOP_WORDS]
    names = route.party_words | route.title_words
    plain = [t for t in tokens if not (t.capitalised or t.word in names or t.word in INSTRUMENTS)]
    identifies = any(token.word in names or token.word in INSTRUMENTS for token in tokens)
    return identifies and len(plain) <= len(tokens) / 2


def _name_runs(text: str, names: frozenset[str]) -> list[list[Token]]:
    runs: list[list[Token]] = []
    for token in tokens_of(text):
        is_name = token.capitalised and token.word in names
        gap = text[runs[-1][-1].end : token.start] if runs else None
        if (gap == " " and is_name) or (
            gap in (" ", ", ") and token.word in LEGAL_FORMS and token.capitalised
        ):
            runs[-1].append(token)
        elif is_name:
            runs.append([token])
    return runs
