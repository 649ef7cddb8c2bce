"""The difference between two wordings, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

RunKind = Literal["same", "deleted", "inserted"]

# A figure is one word, so that "$27.00" to "$30.00" is never shown as "27" to "30".
_WORD = re.compile(r"(?:[$£€]?\w+(?:[.,'’/-]\w+)*%?|\S)\s*|\s+")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Matching takes quadratic time at worst. Past this many pairs, a stretch is shown as replaced.
_MAX_PAIRS = 4_000_000


@dataclass(frozen=True, slots=True)
class Run:
    kind: RunKind
    text: str


def diff_words(before: str, after: str) -> list[Run]:
    """The runs that are not deleted spell `after`; those not inserted spell `before`'s words."""
    runs: list[Run] = []
    for same, old, new in _stretches(_LINE.findall(before), _LINE.findall(after)):
        words = [(same, old, new)] if same else _stretches(_WORD.findall(old), _WORD.findall(new))
        # A space that only the old wording has after a kept word goes with the deletion.
        space = ""
        for equal, deleted, inserted in words:
            if equal and inserted:
                runs.append(Run("same", inserted))
                space = "" if inserted[-1].isspace() else deleted[len(deleted.rstrip()) :]
            elif not equal:
                runs += [Run("deleted", deleted and space + deleted), Run("inserted", inserted)]
    return _joined([run for run in runs if run.text])


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    first, second = [unit.strip() for unit in old], [unit.strip() for unit in new]
    head = _common(first, second)
    tail = _common(first[head:][::-1], second[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = [(False, head, old_end, head, new_end)]
    if (old_end - head) * (new_end - head) <= _MAX_PAIRS:
        matcher = SequenceMatcher(None, first[head:old_end], second[head:new_end], autojunk=False)
        middle = [
            (tag == "equal", head + a, head + b, head + c, head + d)
            for tag, a, b, c, d in matcher.get_opcodes()
        ]
    ranges = [(True, 0, head, 0, head), *middle, (True, old_end, len(old), new_end, len(new))]
    return [(same, "".join(old[a:b]), "".join(new[c:d])) for same, a, b, c, d in ranges]


def _common(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))


def _joined(runs: list[Run]) -> list[Run]:
    """One deletion and one insertion for each change, with no stray "the" left between them."""
    groups: list[tuple[list[str], list[str] | None]] = []
    for i, run in enumerate(runs):
        around = runs[i - 1 : i + 2 : 2] if i else []
        stray = len(run.text) <= 4 and [each.kind for each in around] == ["inserted", "deleted"]
        changed = run.kind != "same" or (stray and run.text.strip().isalpha())
        if not groups or changed != (groups[-1][1] is not None):
            groups.append(([], [] if changed else None))
        kept, inserted = groups[-1]
        if run.kind != "inserted":
            kept.append(run.text)
        if inserted is not None and run.kind != "deleted":
            inserted.append(run.text)
    joined = []
    for kept, inserted in groups:
        joined.append(Run("same" if inserted is None else "deleted", "".join(kept)))
        joined.append(Run("inserted", "".join(inserted or ())))
    return [run for run in joined if run.text]
