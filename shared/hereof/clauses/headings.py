"""Tells a clause's heading from the start of its text."""

import re

from hereof.clauses.layout import Layout

MAX_HEADING = 180

_SEPARATOR = re.compile(r"[\s.:|—–-]{0,6}")
_END = re.compile(r"(?<!\.[A-Z])(?<!\bNo)(?<!\bInc)\.(?=\s|$|[A-Z][a-z])|:(?=\s|$)|\n| \| |\.?—")
_MINOR = frozenset(
    ["a", "after", "against", "among", "an", "and", "and/or", "are", "as", "at", "be", "before", "between", "by", "de", "during", "etc", "for", "from", "if", "in", "into", "is", "its", "no", "non", "not", "of", "on", "or", "other", "over", "per", "re", "than", "that", "the", "this", "to", "under", "upon", "via", "when", "with", "within", "without"]
)
_VERBS = frozenset(
    ["agree", "agrees", "are", "has", "have", "hereby", "is", "may", "mean", "means", "must", "shall", "will", "acknowledges"]
)
_CAPITALS = re.compile(r"(?:[A-Z][A-Z0-9’'&/,;()-]*(?: (?:[&-] )?|$)){1,16}")
# Where a heading with no full stop ends and its first sentence starts.
_SENTENCE_OPENER = re.compile(
    r" (?=(?:The|This|Each|If|In|Subject|Except|Notwithstanding|Any|Neither|Unless|During|Upon|For"
    r"|As|All|No|Nothing|Either|At|On|From|Within|Without) [a-zA-Z]|[“\"(])"
)


def find_heading(layout: Layout, start: int, end: int, *, titled: bool = False) -> str:
    """The heading of the clause whose number ends at `start`. An article is always `titled`."""
    text = layout.text
    separator = _SEPARATOR.match(text, start, end)
    start = separator.end() if separator else start
    window = text[start : min(end, start + MAX_HEADING + 1)]
    if not window or not (window[0].isupper() or window[0].isdigit() or window[0] == "["):
        return ""
    stop = _END.search(window)
    whole = stop is not None or len(window) <= MAX_HEADING
    phrase = (window[: stop.start()] if stop else window).strip()
    if whole and _is_heading(phrase, stop[0] if stop else "\n", titled):
        return _before_sentence(phrase) if stop and stop[0] == ":" else phrase
    emphasis = layout.emphasis_at(start)
    if emphasis and emphasis.end - start < len(phrase) and text[emphasis.end].isspace():
        return text[start : emphasis.end].strip(" .:")
    capitals = _CAPITALS.match(phrase)
    if capitals and len(capitals[0]) > 4 and phrase[capitals.end() :][:1].isupper():
        rest = phrase[capitals.end() :]
        return "" if rest.isupper() else capitals[0].removesuffix(" A ").strip(" ,;-")
    lead = _before_sentence(phrase)
    return lead if lead != phrase and is_title_case(lead) else ""


def _before_sentence(phrase: str) -> str:
    opener = _SENTENCE_OPENER.search(phrase)
    return phrase[: opener.start()] if opener else phrase


def is_title_case(phrase: str) -> bool:
    words = [word.strip('()[],;"“”') for word in phrase.split()]
    major = [word for word in words if word[:1].isalpha() and word.lower() not in _MINOR]
    lower = sum(word[0].islower() for word in major)
    return bool(major) and lower <= len(major) // 5 and _VERBS.isdisjoint(words)


def _is_heading(phrase: str, stop: str, titled: bool) -> bool:
    words = phrase.split()
    if not words or phrase.endswith((";", ",", " and", " or")):
        return False
    if phrase.isupper():
        # Disclaimers are set in capitals too.
        return len(words) <= 20 and (titled or _VERBS.isdisjoint(phrase.lower().split()))
    if is_title_case(phrase):
        return True
    if stop == "\n":
        return len(words) <= 14 and "shall" not in words
    return stop != ":" and len(words) <= 7 and _VERBS.isdisjoint(words)
