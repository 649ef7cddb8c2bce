"""What a document says of itself: its title, date, parties, governing law and topics."""

import datetime
import re
from collections.abc import Sequence

from hereof.clauses.dates import find_dates
from hereof.clauses.governing_law import find_governing_law
from hereof.clauses.parties import (
    companies_in,
    distinct,
    parties_in_opening,
    roles_in,
    signatories,
)
from hereof.clauses.titles import find_title
from hereof.domain.clauses import Clause, Profile
from hereof.domain.text import Document

MOST_TOPICS = 24
_FRONT_CHARS = 12_000
_OPENING_CHARS = 2_500

_LISTS_PARTIES = re.compile(r"(?i:\b(?:between|among(?:st)?)\b)|\b(?:made|entered into) by\b")
_NAMES_ITSELF = re.compile(r"\b(?:This|THIS) [A-Z]|\((?:this|the|This) [\"“]")
_DATING = re.compile(
    r"(?i:dated?|as of|made|entered into|effective|executed|signed|day of|\bon|\bthis)"
    r"[ :,]{1,3}(?i:(?:as of|on|the|this|effective) )*\Z"
)
# "... to the Credit Agreement dated March 1, 2020" dates that agreement, and not this one.
_OTHER_INSTRUMENT = re.compile(
    r"(?:\b(?:to|of|amends|under|in) (?:the|that certain|an?)|that certain) [A-Z][^.;]{0,140}?"
    r"(?:Agreement|Contract|Lease|Note|Indenture|Merger)[^.;]{0,40}\Z"
)
_LAW_HEADING = re.compile(r"(?i:governing|applicable law|choice of law|\blaw\b|jurisdiction)")


def find_profile(document: Document, clauses: Sequence[Clause]) -> Profile:
    text = document.text
    front = _front(text, clauses)
    opening = _opening(front)
    signatures = "\n".join(_signatures(text, clauses))[:_FRONT_CHARS]
    parties = parties_in_opening(opening)
    if len(parties) < 2:
        parties = distinct([*parties, *parties_in_opening(front[:_OPENING_CHARS])])
    if len(parties) < 2:
        parties = distinct([*parties, *signatories(signatures)])
    if len(parties) < 2:
        parties = distinct([*parties, *companies_in(front[:_OPENING_CHARS])])
    return Profile(
        title=find_title(front),
        date=_own_date(opening) or _own_date(front[:_OPENING_CHARS]) or _signed_on(signatures),
        parties=tuple(parties),
        governing_law=find_governing_law(_law_clauses(text, clauses)),
        topics=_topics(clauses),
        roles=tuple(roles_in(opening)),
    )


def _front(text: str, clauses: Sequence[Clause]) -> str:
    """What comes before the first section, less the contents."""
    pieces: list[str] = []
    length = 0
    for clause in clauses:
        body = clause.kind in ("article", "section", "definition", "signature")
        if length > _FRONT_CHARS or (body and length > 200):
            break
        if clause.kind != "contents":
            pieces.append(clause.span.of(text))
            length += len(pieces[-1])
    return "".join(pieces)[: 2 * _FRONT_CHARS]


def _opening(front: str) -> str:
    """The sentence that makes the agreement. A cover lists the parties too, but gives no roles."""
    recitals = re.search(r"WHEREAS|Whereas|RECITALS|WITNESSETH|BACKGROUND|NOW,? THEREFORE", front)
    before = front[: recitals.start()] if recitals and recitals.start() > 150 else front
    openings = []
    for between in _LISTS_PARTIES.finditer(before):
        start = max(between.start() - 500, 0)
        naming = _NAMES_ITSELF.search(before, start, between.start())
        start = max(before.rfind("\n", start, naming.start()) + 1, start) if naming else start
        openings.append((not naming, not re.search(r"[\"“]", before[between.end() :][:400]), start))
    start = min(openings)[2] if openings else 0
    return before[start : start + _OPENING_CHARS]


def _own_date(text: str) -> datetime.date | None:
    undeclared = None
    for span, date in find_dates(text):
        before = text[max(span.start - 220, 0) : span.start]
        if _OTHER_INSTRUMENT.search(before.rpartition("\n")[2]) and not re.search(
            r"(?:\bis|[Tt]his [\"“]\w+[\"”]\),?) [a-z ]*\Z", before[-70:]
        ):
            continue
        if _DATING.search(before[-40:]):
            return date
        # A letter's date stands alone.
        if not before or before.endswith("\n") or "ffective" in text[span.end : span.end + 30]:
            undeclared = undeclared or date
    return undeclared


def _signatures(text: str, clauses: Sequence[Clause]) -> list[str]:
    for position, clause in enumerate(clauses):
        if clause.kind == "signature":
            end = next((c for c in clauses[position:] if c.kind == "attachment"), None)
            return [text[clause.span.start : end.span.start if end else len(text)]]
    return [text[-1500:]]


def _signed_on(signatures: str) -> datetime.date | None:
    """A document that gives no date of its own takes that of its last signature."""
    dates = (
        date
        for span, date in find_dates(signatures)
        if _DATING.search(signatures[max(span.start - 40, 0) : span.start])
    )
    return max(dates, default=None)


def _law_clauses(text: str, clauses: Sequence[Clause]) -> list[str]:
    headed: set[int | None] = set()
    likely, others = [], []
    for clause in clauses:
        own = clause.span.of(text)
        if _LAW_HEADING.search(clause.heading) or clause.parent in headed:
            headed.add(clause.id)
            likely.append(own)
        elif clause.kind != "contents" and (
            "onstrued" in own or "overned" in own or "OVERNED" in own
        ):
            others.append(own)
    return likely + others


def _topics(clauses: Sequence[Clause]) -> tuple[str, ...]:
    """The headings of the top level, or of the top two where there are few."""
    top = [c for c in clauses if c.parent is None and c.heading and c.kind != "definition"]
    if len(top) < 4:
        ids = {clause.id for clause in clauses if clause.parent is None}
        top += [c for c in clauses if c.parent in ids and c.heading and c.kind != "definition"]
    headings = (clause.heading.lower()[:80] for clause in top)
    return tuple(dict.fromkeys(headings))[:MOST_TOPICS]
