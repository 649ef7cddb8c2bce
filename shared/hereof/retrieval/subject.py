"""What a question asks, less the words that only say which document is meant.

Names match the preamble, the notices and the signatures, and would push out the answer.
"""

import re
from collections.abc import Iterator, Mapping

from hereof.domain.revisions import Revision
from hereof.retrieval.directory import INSTRUMENTS, LEGAL_FORMS, Token, name_words, tokens_of
from hereof.retrieval.routing import Route
from hereof.retrieval.words import STOP_WORDS, words

# A full stop after "Inc" or an initial ends nothing.
_BREAK = re.compile(r"(?<=[;?\n])|(?<=[a-z)\"”]{4}\.) (?=[A-Z])")
_ASKS = re.compile(
    r"\W*(?:wh(?:at|en|ere|ich|o|om|ose|y)|how|is|are|do|does|did|can|may|must|list)\b|.*\?\s*$",
    re.IGNORECASE | re.DOTALL,
)
_OPENING_CHARS = 20_000
_ROLE_REACH = 400


def subject_of(text: str, route: Route, roles: Mapping[str, str]) -> str:
    parts = [part for part in _BREAK.split(text) if words(part)]
    asking = list(_asking(parts, route))
    if asking and len(asking) < len(parts):
        # The names have been given. Capitals in what is left are more likely defined terms.
        named = {token.word for part in parts if part not in asking for token in tokens_of(part)}
        names = route.party_words & named
    else:
        asking, names = parts, route.party_words
    subject = " ".join(_without_names(" ".join(asking), names, roles).split())
    return subject if words(subject) else text


def roles_of(revision: Revision) -> dict[str, str]:
    """By the words of a party's name, what the document calls it: "Borrower" for "Acme"."""
    opening, profile = revision.document.text[:_OPENING_CHARS], revision.profile
    if not profile.roles:
        return {}
    quoted = re.compile(f"[\"“‘'] ?({'|'.join(map(re.escape, profile.roles))})\\b")
    roles: dict[str, str] = {}
    for party in profile.parties:
        # The name's last use before a role is the preamble's, and not the cover page's.
        distances = [
            (role.start() - name.end(), role[1])
            for name in re.finditer(re.escape(party), opening, re.IGNORECASE)
            if (role := quoted.search(opening, name.end(), name.end() + _ROLE_REACH))
        ]
        for word in name_words(party) if distances else ():
            roles.setdefault(word, min(distances)[1])
    return roles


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


def _without_names(text: str, names: frozenset[str], roles: Mapping[str, str]) -> str:
    kept, position = [], 0
    for run in _name_runs(text, names):
        role = next((roles[token.word] for token in run if token.word in roles), "")
        kept += [text[position : run[0].start], role]
        position = run[-1].end
    return "".join([*kept, text[position:]])


def _name_runs(text: str, names: frozenset[str]) -> list[list[Token]]:
    runs: list[list[Token]] = []
    for token in tokens_of(text):
        is_name = token.capitalised and token.word in names
        adjoins = bool(runs) and token.start - runs[-1][-1].end <= len(", ")
        if adjoins and (is_name or token.word in LEGAL_FORMS):
            runs[-1].append(token)
        elif is_name:
            runs.append([token])
    return runs
