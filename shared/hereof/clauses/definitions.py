"""Finds defined terms: as the entries of a list of definitions, and in passing."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hereof.clauses.layout import Layout, Lead
from hereof.clauses.markers import Marker, Reading

_QUOTED = (
    r"(?:[“\"]|‘‘|''|‘(?=[A-Z]))(?! ?[,.;)]) ?([^“”\"\n]{1,90}?)[,.]? ?(?:[”\"]|’’|''|’(?!\w))"
)
_QUOTED_TERM = re.compile(_QUOTED)
_VERB = (
    r"(?:(?:shall|will|each|also|collectively|both) ){0,2}(?:means?\b|includes?\b|refers? to"
    r"|ha(?:s|ve) (?:the|its|their|such|a) (?:same |respective |correlative )?(?:meaning|definition)"
    r"|(?:is|are|as|be) (?:as )?defined|be (?:deemed|construed)|denotes?\b|MEANS?\b|Means\b)"
)
# "Affiliate" of any Person means; "Debt", with respect to any Person, means.
_QUALIFIER = r"(?:[ ,][^“”\".;:\n]{1,110}?)??"
_ALIASES = rf"(?:,? (?:(?:and|or|and/or) )?(?:the (?:\w+ )?)?{_QUOTED}){{0,5}}"
_QUOTED_ENTRY = re.compile(
    rf"(?:(?:The terms?|An?|The) )?(?P<terms>{_QUOTED}{_ALIASES})"
    rf"(?:(?P<verb>{_QUALIFIER}[,:]? ?(?:[|:–—-] )?{_VERB})|(?P<mark> ?[:|–—]| - ))?"
)
_NAME = r"[A-Z0-9][\w&/’'.-]{0,30}(?: (?:(?:of|and|or|to|in|for|the|on) ){0,2}[A-Z0-9(][\w&/’'()-]{0,30}){0,7}"
# Some filings lose the opening quotation mark, or both.
_BARE_ENTRY = re.compile(
    rf"(?P<term>{_NAME})[”\"]?(?:[:.]| [|–—-])? (?:(?:shall|will) )?"
    r"(?:[Mm]eans\b|mean\b|ha(?:s|ve) the (?:same )?meaning|is defined in)"
)
_COLUMN_ENTRY = re.compile(rf"(?P<term>{_NAME})(?: \||:| [–—-]) \S")
_NOT_A_TERM = re.compile(r"(?:This|That|It|Which|Such|Any|The|By|If|In|For|As|Section|Article)\b")
_ENTRY_START = re.compile(
    r"(?:(?<=\s)(?=[“\"‘])|(?<![^\n])|(?<=[.;:] )|(?<=[.;][”\"] ))(?=[“\"‘'A-Z0-9\[])"
)
_ABOUT_DEFINITIONS = re.compile(
    r"(?i:definition|defined terms|meanings?\b|glossary|interpretation)"
)

_NAMING = re.compile(
    r"(?:\(|\b(?:the|this|an?|each|collectively|together|individually|as|called|herein|hereinafter"
    r"|hereafter|being|terms?|its|such|jointly|respectively)[,:]? |, )\Z",
    re.IGNORECASE,
)
_CALLED = re.compile(
    r"(?:referred to|known|called|defined|designated|hereinafter|hereafter|constitute|deemed)"
    r"[a-z ,]{0,50}\Z|\b(?:is|are|be) (?:an?|the) \Z"
)
_DEFINING = re.compile(rf"{_ALIASES}{_QUALIFIER},? ?{_VERB}")
_MEANING_ELSEWHERE = re.compile(
    r" ?\(?(?:as (?:such term is |that term is )?defined|within the mean)"
)

_LEAD_WEIGHTS = {
    Lead.BLOCK: 4.0,
    Lead.STOP: 2.0,
    Lead.COLON: 2.0,
    Lead.SEMICOLON: 1.8,
    Lead.TITLE: 0.8,
    Lead.WRAPPED: 0.2,
}
_READINGS = (Reading("definition", ()),)


def entry_terms(text: str, start: int) -> tuple[str, ...]:
    """The terms of the definition that begins at `start`, if one plainly does."""
    quoted = _QUOTED_ENTRY.match(text, start)
    if quoted and (quoted["verb"] or quoted["mark"]):
        return _terms_of(quoted)
    bare = _BARE_ENTRY.match(text, start)
    return (bare["term"].rstrip("."),) if bare and not _NOT_A_TERM.match(bare["term"]) else ()


def _terms_of(entry: re.Match[str]) -> tuple[str, ...]:
    return tuple(term.strip() for term in _QUOTED_TERM.findall(entry["terms"]) if term.strip())


def find_entries(layout: Layout, start: int, end: int, context: str) -> list[Marker]:
    """What might start an unnumbered definition. `context` is the headings that it lies under."""
    text = layout.text
    expected = bool(_ABOUT_DEFINITIONS.search(context + text[start : start + 300]))
    entries: list[Marker] = []
    for candidate in _ENTRY_START.finditer(text, start, end):
        at = candidate.start()
        if entries and at < entries[-1].end:
            continue
        terms, certainty = entry_terms(text, at), 1.0
        if not terms and expected:
            terms, certainty = _unannounced_terms(layout, at), 0.6
        weight = _LEAD_WEIGHTS.get(layout.lead(at), 0.0) * certainty if terms else 0.0
        if weight and layout.block_at(at).kind != "footnote":
            reach = at + sum(map(len, terms))
            entries.append(Marker("definition", at, reach, "\n".join(terms), weight, _READINGS))
    return list(_without_asides(layout, entries))


def _unannounced_terms(layout: Layout, at: int) -> tuple[str, ...]:
    """Under a heading of definitions, a term needs no "means": its place or type shows it."""
    text = layout.text
    if quoted := _QUOTED_ENTRY.match(text, at):
        return _terms_of(quoted) if text[at] in '“"‘' and layout.lead(at) is not Lead.TITLE else ()
    if not layout.starts_line(at):
        return ()
    column = _COLUMN_ENTRY.match(text, at)
    if column and not _NOT_A_TERM.match(column["term"]) and not column["term"][0].isdigit():
        return (column["term"],)
    return ()


def _without_asides(layout: Layout, entries: list[Marker]) -> Iterator[Marker]:
    """Leave out a term that is defined inside another's entry, as "control" is in "Affiliate"."""
    keys = [entry.label.lower() for entry in entries]
    alphabetical = sum(a <= b for a, b in pairwise(keys)) >= 0.7 * (len(keys) - 1)
    paragraphed = sum(layout.starts_line(entry.start) for entry in entries) > 0.8 * len(entries)
    last = ""
    for position, (entry, key) in enumerate(zip(entries, keys, strict=True)):
        following = keys[position + 1] if position + 1 < len(keys) else "\uffff"
        out_of_order = last <= following and not last[:2] <= key[:2] <= following[:2]
        inline = bool(last) and not layout.starts_line(entry.start)
        if inline and (paragraphed or (alphabetical and key[0] != last[0])) and out_of_order:
            continue
        last = key
        yield entry


def terms_in_passing(text: str) -> list[str]:
    """Terms given in brackets (the "Closing"), or by a sentence in the middle of a clause."""
    terms = []
    last_end = -10
    for quoted in _QUOTED_TERM.finditer(text):
        term, start, end = quoted[1].strip(), quoted.start(), quoted.end()
        if not term or len(term.split()) > 9 or _MEANING_ELSEWHERE.match(text, end):
            continue
        before = text[max(start - 250, 0) : start]
        named = term[0].isupper() or term[0].isdigit() or text[end : end + 1] == ")"
        bracketed = before.rfind("(") > before.rfind(")") or text[end : end + 1] == ")"
        listed = start - last_end <= 9
        if _DEFINING.match(text, end) or (
            named
            and (
                listed
                or (bracketed and (text[end : end + 1] == ")" or _NAMING.search(before[-16:])))
                or _CALLED.search(before[-70:])
            )
        ):
            terms.append(term)
            last_end = end
    return terms
