"""The families of a snapshot, by the words that could name them. No text is loaded."""

import calendar
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from hereof.catalog.cache import CACHE
from hereof.catalog.pinned import PinnedMatter
from hereof.domain.snapshots import Entry, Snapshot
from hereof.retrieval.words import STOP_WORDS, folded

_TOKEN = re.compile(r"[^\W_]+")
LEGAL_FORMS = frozenset(
    """ab ag bv co company corp corporation gmbh inc incorporated limited llc llp lp ltd na nv plc
    pte pty sa sarl spa""".split()  # noqa: SIM905
)
INSTRUMENTS = frozenset(
    """addendum agreement amendment annex appendix contract deed exhibit guarantee guaranty
    indenture lease letter licence license note schedule""".split()  # noqa: SIM905
)
_MONTHS = [month.lower() for month in calendar.month_name[1:]]
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

# What a word is worth as evidence, before it is divided among the families that share it.
_PARTY, _NAME, _TITLE = 1.0, 0.6, 0.6
_DOUBTFUL = 0.4
_ENTRY_WEIGHT = 1_000


class Token(NamedTuple):
    word: str
    start: int
    end: int
    capitalised: bool
    # Only a space or a hyphen parts it from the word before.
    joined: bool
    opens_sentence: bool


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        gap = text[tokens[-1].end : match.start()] if tokens else "."
        opens = gap.strip().endswith((".", "?", ";", ":"))
        tokens.append(
            Token(folded(match[0]), *match.span(), not match[0].islower(), gap in (" ", "-"), opens)
        )
    return tokens


def name_words(text: str) -> list[str]:
    found = _TOKEN.findall(folded(text))
    return [w for w in found if len(w) > 1 and w not in STOP_WORDS and w not in LEGAL_FORMS]


class Directory:
    def __init__(self, snapshot: Snapshot) -> None:
        entries = {entry.name: entry for entry in snapshot.entries}
        self._families = [[entries[name] for name in f.members] for f in snapshot.families]
        self._names: dict[str, dict[int, float]] = defaultdict(dict)
        self._titles: dict[str, set[int]] = defaultdict(set)
        self._acronyms: dict[str, set[int]] = defaultdict(set)
        self._numbered: dict[tuple[str, str], set[str]] = defaultdict(set)
        for family, members in enumerate(self._families):
            for entry in members:
                self._enter(family, entry)

    def _enter(self, family: int, entry: Entry) -> None:
        title = name_words(entry.profile.title)
        for word in name_words(" ".join(entry.names)):
            if word not in title and word not in INSTRUMENTS:
                self._names[word].setdefault(family, _NAME)
        for word in name_words(" ".join(entry.profile.parties)):
            self._names[word][family] = _PARTY
        for word in title:
            self._titles[word].add(family)
        for start in range(len(title) - 2):
            self._acronyms["".join(word[0] for word in title[start:])].add(family)
        if entry.lineage.number:
            self._numbered[entry.lineage.kind, entry.lineage.number.lower()].add(entry.name)

    def by_name(self, tokens: Sequence[Token]) -> dict[int, dict[str, float]]:
        # Someone who types no capitals gives no sign of which words are names.
        cased = any(token.capitalised and len(token.word) > 1 for token in tokens[1:])
        found: dict[int, dict[str, float]] = defaultdict(dict)
        for place, token in enumerate(tokens):
            holders = self._names.get(token.word, {}) if token.capitalised or not cased else {}
            for family, worth in holders.items():
                stands_out = token.capitalised and not token.opens_sentence
                if worth < _PARTY and not stands_out:
                    continue
                doubtful = not token.capitalised or self._is_in_a_term(family, tokens, place)
                worth *= _rarity(holders) * (_DOUBTFUL if doubtful else 1)
                found[family][token.word] = max(worth, found[family].get(token.word, 0.0))
        return found

    def _is_in_a_term(self, family: int, tokens: Sequence[Token], place: int) -> bool:
        """ "Specific Performance" does not name Performance Foods: its other word is no name."""
        before = [t for t in tokens[max(place - 1, 0) : place] if not t.opens_sentence]
        after = [t for t in tokens[place + 1 : place + 2] if t.joined]
        beside = [t.word for t in (*before * tokens[place].joined, *after) if t.capitalised]
        return bool(beside) and not any(
            word in LEGAL_FORMS
            or word in INSTRUMENTS
            or family in self._names.get(word, ())
            or family in self._titles.get(word, ())
            for word in beside
        )

    def by_title(self, tokens: Sequence[Token]) -> dict[int, dict[str, float]]:
        """Title words count only beside a word for an instrument: "the supply agreement"."""
        words = [token.word for token in tokens if token.word not in STOP_WORDS]
        capitalised = {t.word for t in tokens if t.capitalised and not t.opens_sentence}
        found: dict[int, dict[str, float]] = defaultdict(dict)
        for place, word in enumerate(words):
            for family in self._acronyms.get(word, ()) if word in capitalised else ():
                found[family][word] = _TITLE * _rarity(self._acronyms[word])
            if word not in INSTRUMENTS:
                continue
            for neighbours in (
                words[max(place - 6, 0) : place][::-1],
                words[place + 1 : place + 4],
            ):
                families = self._titles.get(word, set())
                for neighbour in neighbours:
                    holders = self._titles.get(neighbour, set())
                    families = families & holders
                    for family in families:
                        found[family][neighbour] = _TITLE * _rarity(holders)
        return found

    def is_dated(self, family: int, tokens: Sequence[Token]) -> bool:
        words = {token.word for token in tokens}
        months = words.intersection(_MONTHS) - {"may"}
        return any(
            str(date.year) in words and (not months or _MONTHS[date.month - 1] in months)
            for entry in self._families[family]
            if (date := entry.profile.date)
        )

    def is_named_apart(
        self, family: int, found: dict[str, float], explained: Collection[str]
    ) -> bool:
        """Whether words that the likeliest families leave over begin the name of its party."""
        left = {
            word for word, worth in found.items() if word not in explained and worth > _PARTY / 2
        }
        return any(
            left.intersection(name_words(party)[:1])
            for entry in self._families[family]
            for party in entry.profile.parties
        )

    def instruments(self, tokens: Sequence[Token]) -> frozenset[str]:
        words = [token.word for token in tokens if token.word not in ("no", "number")]
        named: set[str] = set()
        for first, second in pairwise(words):
            if second == "amendment" and first in _ORDINALS:
                first, second = second, str(_ORDINALS.index(first) + 1)
            kind = "schedule" if first in ("annex", "appendix", "exhibit") else first
            named |= self._numbered.get((kind, second), set())
        return frozenset(named)


def _rarity(holders: Collection[int]) -> float:
    return 1 / math.sqrt(len(holders))


def directory_of(matter: PinnedMatter) -> Directory:
    snapshot = matter.snapshot
    weight = _ENTRY_WEIGHT * len(snapshot.entries)
    return CACHE.get(matter.id, snapshot.id, "routing", lambda: (Directory(snapshot), weight))
