"""Finds what a document calls itself."""

import re

_KINDS = (
    r"agreement|amendment|contract|addendum|lease|licen[cs]e|indenture|guarant(?:y|ee)|deed|note"
    r"|letter|waiver|consent|memorandum|terms|schedule|order|supplement|policy|plan|statement|safe"
    r"|undertaking|warrant|certificate|annex|appendix|charter|bylaws|mortgage|assignment|nda"
)
_KIND = re.compile(rf"\b(?:{_KINDS})\b", re.IGNORECASE)
_WORD = r"(?:[A-Z][\w&/’'-]*,?|N[Oo]\. ?[0-9]+|#? ?[0-9]{1,2}[A-Za-z]{0,2}\b|&|[-–])"
_PHRASE = rf"{_WORD}(?: (?:(?:and|of|to|for|the|on) ){{0,2}}(?:N[Oo]\. ?[0-9]+|{_WORD})){{0,24}}"
_SELF_NAMING = re.compile(rf"\b(?:This|THIS) (?P<title>{_PHRASE})")
_CAPITALS = re.compile(
    r"\b[A-Z][A-Z&/’'-]+,?(?: (?:NO\. ?[0-9]+|[A-Z&][A-Z&/’'-]*,?(?!\w)|#?[0-9]{1,2}\b|[-–]))*"
)
_TITLE_CASE = re.compile(_PHRASE)
_AFTER_TITLE = re.compile(
    r"(?i:,? (?:by and|between|among|dated|is|made|effective|entered|this|table of|by)\b)"
)
_BEFORE_TITLE = re.compile(
    r"(?i:^.*\b(?:execution (?:version|copy)|conformed copy|exhibit [0-9][0-9.]*|inc|llc|ltd"
    r"|corporation|confidential treatment requested|redacted)\b[ .,–-]*|^confidential (?=\w+ \w+ \w))"
)
_LEGEND = re.compile(
    r"(?i:omitted|redacted|confidential treatment|commission|securities act|not material|has been"
    r"|have been|pursuant to)"
)
_SUBJECT = re.compile(r"(?:^|\s)(?:Re|RE|Subject): ?([^\n]{4,120}?)(?=\n|$| Ladies| Dear)")
_LONGEST_TITLE = 160


def find_title(front: str) -> str:
    """The heading on the first page, or the name in "This ... is made" where that is fuller."""
    printed = _printed_title(front)
    named = next(filter(None, (_trimmed(m["title"]) for m in _SELF_NAMING.finditer(front))), "")
    if " " in named and (not printed or _words(printed) < _words(named) or len(printed) > 110):
        return named
    subject = _SUBJECT.search(front[:1500])
    if subject and not named:
        return subject[1].strip()
    return printed or named or _first_short_line(front)


def _printed_title(front: str) -> str:
    lines = [line for line in front[:6000].split("\n") if line]
    for position, line in enumerate(lines):
        # A title may be set on several lines: "FIRST AMENDMENT", "TO", "CREDIT AGREEMENT".
        for following in lines[position + 1 : position + 4]:
            joined = re.search(r"(?i:\b(?:to|and|of|restated))$", line) or re.match(
                r"(?i:to|of)\b", following
            )
            if not joined or len(line) + len(following) > _LONGEST_TITLE:
                break
            line = f"{line} {following}"
        patterns = (_TITLE_CASE,) if len(line) < _LONGEST_TITLE else (_CAPITALS, _TITLE_CASE)
        for pattern in patterns:
            reach = 200 if pattern is _TITLE_CASE else 1500
            for match in pattern.finditer(line, 0, reach):
                around = line[max(match.start() - 30, 0) : match.end() + 12]
                title = _trimmed(match[0])
                in_prose = re.search(r"(?:\b[a-z]+|[(\"“]) ?$", line[: match.start()][-12:])
                if title and not in_prose and not (_LEGEND.search(around) and " " not in title):
                    return title
    return ""


def _trimmed(phrase: str) -> str:
    for part in _AFTER_TITLE.split(phrase.removeprefix("THIS ").removeprefix("This ")):
        title = _BEFORE_TITLE.sub("", part).strip(" ,-–")
        if _KIND.search(title) and not _LEGEND.search(title) and len(title) <= _LONGEST_TITLE:
            return title
    return ""


def _words(title: str) -> set[str]:
    return set(title.lower().split())


def _first_short_line(front: str) -> str:
    lines = (line for line in front[:600].split("\n")[:-1] if 3 < len(line) < 100)
    return next((line for line in lines if not re.match(r"(?i:exhibit|ex-)\s?[0-9]", line)), "")
