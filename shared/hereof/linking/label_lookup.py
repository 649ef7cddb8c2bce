"""Finds the clause that a printed label means, in one document."""

import re

from hereof.clauses.labels import ATTACHMENT_WORDS, enclosing_label, label_key
from hereof.domain.clauses import Mention, TreeNode
from hereof.linking.instruments import Instrument

_LIMB = re.compile(r"\(\w+\)")
_LONGEST_RANGE = 100
_MOST_NAMESAKES = 200


def find_label(document: Instrument, label: str, origin: int | None) -> list[TreeNode]:
    """The clauses with this label that are nearest to `origin`, or to the main body.

    A limb that is only a few words inside a sentence has no node: it is found as the clause
    whose text holds it.
    """
    words = label.split()
    if (
        len(words) > 2
        and words[1] in ATTACHMENT_WORDS
        and label_key(label) not in document.by_label
    ):
        # A capitalised word before "Schedule 3" is not always part of its name.
        label = " ".join(words[1:])
    missing = ""
    while label:
        if found := document.by_label.get(label_key(label)):
            nearest = document.nearest(found[:_MOST_NAMESAKES], origin)
            return [holder for clause in nearest for holder in _holding(document, clause, missing)]
        enclosing = enclosing_label(label)
        label, missing = enclosing, label[len(enclosing) :] + missing
    return []


def _holding(document: Instrument, clause: TreeNode, limbs: str) -> list[TreeNode]:
    """The clause, or its unnumbered child, whose own text has the first of these limbs."""
    first = _LIMB.match(limbs)
    if not first:
        return [clause]
    flush = [child for child in document.children.get(clause.id, ()) if child.kind == "paragraph"]
    return [each for each in (clause, *flush) if first[0] in document.text(each.id)][:1]


def find_limb(document: Instrument, limbs: str, origin: int) -> list[TreeNode]:
    """What "clause (b)" means: the nearest (b), looking outwards from where it is said."""
    first = _LIMB.match(limbs)
    if not first:
        return []
    for clause in document.lineage(origin):
        for child in document.children.get(clause.id, ())[:_MOST_NAMESAKES]:
            if child.label.endswith(first[0]):
                return [_descend(document, child, limbs[first.end() :])]
        if _has_inline(document.text(clause.id), first[0]):
            return [clause]
    return []


def _descend(document: Instrument, clause: TreeNode, limbs: str) -> TreeNode:
    for limb in _LIMB.findall(limbs):
        children = document.children.get(clause.id, ())
        inner = next((child for child in children if child.label.endswith(limb)), None)
        if inner is None:
            break
        clause = inner
    return clause


def _has_inline(text: str, limb: str) -> bool:
    """The limb is set out in this text, and not only cited or the clause's own number."""
    at = 0
    for _ in range(_MOST_NAMESAKES):
        at = text.find(f" {limb} ", at + 1)
        if at < 0:
            return False
        before = text[max(at - 12, 0) : at]
        if not before.lower().rstrip("s").endswith(("clause", "section", "paragraph")) and (
            not re.search(r"\(\w{1,4}\)(?:,|,? and|,? or| through)$", before)
        ):
            return True
    return False


def span_of_range(document: Instrument, first_id: int, mention: Mention) -> list[TreeNode]:
    """The first clause of a range and its siblings up to, but without, the last.

    The last is a mention of its own.
    """
    first = document.clause(first_id)
    siblings = document.children[first.parent]
    position = siblings.index(first)
    following = siblings[position : position + _LONGEST_RANGE]
    last = label_key(mention.through)
    for count, sibling in enumerate(following):
        key = label_key(sibling.label)
        if count and (key == last or (last.startswith("(") and key.endswith(last))):
            return following[:count]
    return [first]
