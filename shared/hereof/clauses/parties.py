"""Finds who a document is between."""

import re
from collections.abc import Iterable, Iterator

_FORMS = (
    r"Inc|Incorporated|Corp|Corporation|Co|Company|Ltd|Limited|L\.?L\.?C|L\.?L?\.?P|P\.?L\.?C|N\.?A"
    r"|National Association|GmbH|A\.?G|S\.?A(?:\.?S)?|S\.?p\.?A|S\.?[àa]\.? ?r\.?l|B\.?V|N\.?V|AB|A/S"
    r"|ASA|Oyj?|K\.?K|Pty|Pte|SE|ULC|P\.C|FSB|KG|S\.?r\.?l|Bhd"
)
_FORM = rf"(?i:{_FORMS})\b\.?"
_WORD = r"(?:[A-ZÀ-Þ]|[0-9]+[A-Za-z]|[a-z]{1,2}[A-Z])[\w&’'.!+/-]{0,30}"
_NAME = re.compile(
    rf"{_WORD}(?: (?:(?:of|OF|de|du|der|for|&|of the) )?(?:{_WORD}|[0-9]{{1,4}}\b"
    rf"|\([A-Z][A-Za-z. ]{{1,15}}\)(?= [A-Z]))){{0,9}}(?:,? {_FORM}){{0,2}}"
)
_ENDS_IN_FORM = re.compile(rf"[ ,]{_FORM}$|\b(?i:bank|university|trust|fund|partners|institute)\b")
_FORM_THEN_MORE = re.compile(
    r"(?i:\b(?:inc|llc|ltd|l\.p|n\.a|gmbh|plc|corp)\b\.?)(?= (?!(?i:co|ltd|inc|llc)\b|&)\w)"
)
_BETWEEN = re.compile(r"(?i:\b(?:between|among(?:st)?)\b):?|\b(?:made|entered into|given) by\b")
# What a party's name may come after, in a list of parties.
_SEPARATOR = re.compile(r"[,;:\n] ?(?:(?i:and) )?|\b(?i:and)\s|\) |\bin favou?r of ")
_ENUMERATOR = re.compile(r"\s?(?:\(?\w{1,3}\)|[0-9]\.)? ?(?:the (?=[A-Z]))?")
_DESCRIBED = re.compile(
    r",? ?(?:\((?:the |hereinafter|herein|collectively)?[^()]{0,40}[\"“]|\(?an? (?:[A-Za-z]+[ -]){0,6}"
    r"(?i:corporation|company|partnership|association|individual|trust|bank|entity|society|city)"
    r"|(?:whose|with its|having|incorporated|registered|residing|located)\b|as [A-Za-z ]{0,30}"
    r"(?:[Aa]gent|Borrower|Lender|Trustee|Guarantor))"
)
_ADDRESS = re.compile(
    r"\b(?i:street|st|avenue|ave|road|rd|suite|floor|drive|boulevard|blvd|plaza|parkway|way|lane"
    r"|box|building|court|usa|u\.s\.a|united states|united kingdom)\b|[0-9]{4,}\W*$"
)
_NOT_A_NAME = re.compile(
    r"(?i:\b(?:agreement|amendment|whereas|recitals?|witnesseth|dated|exhibit|section|article|parties"
    r"|party|hereto|page|contents|date|lenders|witness)\b|^(?:this|each|an?|by|name|title|its|as"
    r"|(?:the )?(?:company|corporation|bank))$|^(?:this|each|an?|as|by) )"
)
_END_OF_NAME = re.compile(r" (?:AND|And|Dated|DATED|By|BY|AS|Name|Title|WHEREAS|RECITALS|This)\b")
_ROLE = re.compile(r"[\"“]([A-Z][^\"“”\n]{1,40}?)[,.]?[\"”]")
_NOT_A_ROLE = re.compile(r"(?i:agreement|amendment|date|part(?:y|ies)|contract|letter|note|lease)$")
_SIGNS = re.compile(r"\b(?:By|BY) ?:|/s/")
_MOST_PARTIES = 12


def parties_in_opening(opening: str) -> list[str]:
    """The names listed after "between" or "among"; failing that, any that are described."""
    between = _BETWEEN.search(opening)
    start = between.end() if between else 0
    names = list(_listed(opening, start, first_counts=bool(between)))
    if len(names) < 2:
        names = [*_described(opening), *names]
    return distinct(names)


def _listed(opening: str, start: int, *, first_counts: bool) -> Iterator[str]:
    covered = depth = 0
    counted = start
    for at in (start, *(match.end() for match in _SEPARATOR.finditer(opening, start))):
        depth = max(depth + opening.count("(", counted, at) - opening.count(")", counted, at), 0)
        counted = at
        enumerator = _ENUMERATOR.match(opening, at)
        begin = enumerator.end() if enumerator else at
        name = _name_at(opening, begin)
        if not name or depth or begin < covered:
            continue
        covered = begin + len(name)
        first = first_counts and at == start
        formal = _ENDS_IN_FORM.search(name)
        after_and = opening[max(at - 4, 0) : at].lower().strip() == "and"
        described = _DESCRIBED.match(opening, covered) and (
            after_and or opening[max(at - 3, 0) : at].strip()[-1:] != "," or opening[at - 3] == ")"
        )
        if formal or ((first or described) and not _ADDRESS.search(name)):
            yield name


def _described(text: str) -> Iterator[str]:
    for match in _NAME.finditer(text):
        name = _name_at(text, match.start())
        if (
            name
            and _ENDS_IN_FORM.search(name)
            and _DESCRIBED.match(text, match.start() + len(name))
        ):
            yield name


def _name_at(text: str, start: int) -> str | None:
    match = _NAME.match(text, start)
    if not match:
        return None
    name = _END_OF_NAME.split(match[0])[0]
    if form := _FORM_THEN_MORE.search(name):
        name = name[: form.end()]
    return None if _NOT_A_NAME.search(name) or len(name) < 3 else name


def companies_in(text: str) -> list[str]:
    """The names with a company's legal form, as on a cover or a signature page."""
    names = []
    position = 0
    while match := _NAME.search(text, position):
        name = _name_at(text, match.start())
        if name and _ENDS_IN_FORM.search(name) and " " in name:
            names.append(name)
        position = match.start() + len(name or match[0].split()[0])
    return distinct(names)


def signatories(signature: str) -> list[str]:
    """The company named last before each place to sign."""
    pieces = _SIGNS.split(signature)[:-1]
    return distinct(name for piece in pieces for name in companies_in(piece[-160:])[-1:])


def roles_in(opening: str) -> list[str]:
    roles = (role for role in _ROLE.findall(opening) if not _NOT_A_ROLE.search(role))
    return list(dict.fromkeys(roles))[: 2 * _MOST_PARTIES]


def distinct(names: Iterable[str]) -> list[str]:
    by_letters: dict[str, str] = {}
    for name in names:
        by_letters.setdefault(re.sub(r"\W", "", name.lower()), name)
    return list(by_letters.values())[:_MOST_PARTIES]
