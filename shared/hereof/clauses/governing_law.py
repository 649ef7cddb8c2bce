"""Finds the law that a document chooses."""

import re
from collections.abc import Iterable

_PLACE = r"[A-Z][A-Za-z’']+(?: (?:(?:and|AND|of|OF|&) )?[A-Z][A-Za-z’']+){0,4}"
_LAWS_OF = re.compile(
    r"(?i:laws?(?: \([^()]{0,200}\))?,? (?:of|in force in|in effect in|applicable in) (?:the )?"
    r"(?:(?:state|commonwealth|province|republic|kingdom) of (?:the )?)?)"
    rf"(?P<place>{_PLACE})|\b(?:by|with|under|to) (?P<adjective>{_PLACE}) [Ll]aw\b"
)
_GOVERNS = re.compile(r"(?i:govern(?:ed|s|ing)?\b|construed|interpreted)")
_INCORPORATED = re.compile(
    r"(?i:organi[sz]ed|existing|incorporated|formed|standing) (?i:under) \w+ $"
)
_END_OF_PLACE = re.compile(
    r" (?i:without|applicable|excluding|regardless|including|except|as|that|which|with|but|in|for|to"
    r"|shall|will|govern\w*|other|irrespective|notwithstanding|exclusive|and(?! wales| northern)|the"
    r"|each|any|this|section|usa|applied)\b.*"
)
_NOT_A_PLACE = re.compile(r"(?i:applicable|such|any|other|state|federal|that|this|the|another)\b")
_ADJECTIVES = {"English": "England", "Scots": "Scotland", "Scottish": "Scotland"}


def find_governing_law(texts: Iterable[str]) -> str | None:
    """The first choice of law in these texts, which come likeliest first."""
    for text in texts:
        if not _GOVERNS.search(text):
            continue
        places = []
        for match in _LAWS_OF.finditer(text):
            before = text[max(match.start() - 400, 0) : match.start()]
            near = before.rpartition(". ")[2] + text[match.start() : match.end() + 120]
            place = _END_OF_PLACE.sub("", match["place"] or match["adjective"])
            if _GOVERNS.search(near) and not (
                _INCORPORATED.search(before[-40:]) or _NOT_A_PLACE.match(place)
            ):
                places.append(_in_title_case(place))
        if places:
            # "The laws of the United States and of the State of Ohio" means Ohio's.
            return next((p for p in places if not p.startswith("United States")), places[0])
    return None


def _in_title_case(place: str) -> str:
    if place.isupper() and len(place) > 3:
        place = " ".join(w.lower() if w in ("AND", "OF") else w.capitalize() for w in place.split())
    return _ADJECTIVES.get(place, place)
