"""Parses HTML as a browser does, once it is known that the tree will be of a sane size."""

import re
from collections import Counter, defaultdict

from selectolax.lexbor import LexborHTMLParser

from hereof.readers import limits

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]{0,30})[^<>]*|<!--.*?(?:-->|\Z)", re.DOTALL)
_MOST_WORDS_IN_A_TAG = 5_000
# These are empty, or close themselves, so they never pile up.
_FLAT = frozenset((
    "area", "base", "body", "br", "col", "colgroup", "dd", "dt", "head", "hr", "html", "img",
    "input", "li", "link", "meta", "option", "p", "tbody", "td", "tfoot", "th", "thead", "tr",
))  # fmt: skip
# Left open, these are opened again in each later paragraph, up to three of a kind.
_REOPENED = frozenset((
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
))  # fmt: skip
_EDGAR_PAGE = re.compile(r"(?i)<PAGE>(?:[ \t]{0,80}\d{1,4}(?=[ \t]{0,80}[\r\n]))?")
# In a filing's fixed-width tables these mark the columns. To a browser, <S> strikes out the rest.
_EDGAR_COLUMNS = re.compile(r"<S>(?=\s{0,300}<C>)|<C>")
_EDGAR_TABLE = re.compile(r"</?(?:TABLE|CAPTION)>(?!\s{0,300}<(?i:t[rbhd]|col|/?p|/?div|/t))")
_EDGAR_WRAPPER = re.compile(r"(?m)^<(?:TYPE|SEQUENCE|FILENAME|DESCRIPTION)>.*")


def parse(markup: str) -> LexborHTMLParser:
    markup = _EDGAR_WRAPPER.sub("", markup)
    markup = _EDGAR_PAGE.sub('<hr style="page-break-after:always">', markup)
    if "<C>" in markup and not re.search(r"(?i)<td\b", markup):
        markup = _EDGAR_TABLE.sub("", markup)
    markup = _EDGAR_COLUMNS.sub("   ", markup)
    _check_size_of_tree(markup)
    return LexborHTMLParser(markup)


def _check_size_of_tree(markup: str) -> None:
    """The parser's time and memory grow with the square of the tags that are left open."""
    limits.check_count(markup.count("<"), limits.MAX_TAGS, "tags")
    unclosed: defaultdict[str, list[str]] = defaultdict(list)
    alike: Counter[str] = Counter()
    depth = reopened = copies = 0
    for match in _TAG.finditer(markup):
        if match[2] is None:
            continue
        tag, name = match[0], match[2].lower()
        if len(tag) > _MOST_WORDS_IN_A_TAG:
            limits.check_count(len(tag.split()), _MOST_WORDS_IN_A_TAG, "attributes in one tag")
        if name in _FLAT:
            copies += reopened if name in ("p", "li", "dd", "dt") and not match[1] else 0
        elif not match[1]:
            copies += reopened if name == "div" else 0
            unclosed[name].append(tag)
            alike[tag] += 1
            limits.check_count(alike[tag], 5 * limits.MAX_TAG_DEPTH, "like tags open at once")
            if name not in _REOPENED or alike[tag] <= 3:
                depth += 1
                reopened += name in _REOPENED
                limits.check_count(depth, limits.MAX_TAG_DEPTH, "tags open at once")
        elif unclosed[name]:
            tag = unclosed[name].pop()
            if name not in _REOPENED or alike[tag] <= 3:
                depth -= 1
                reopened -= name in _REOPENED
            alike[tag] -= 1
    limits.check_count(copies, limits.MAX_LINES, "tags that are left open and repeated")
