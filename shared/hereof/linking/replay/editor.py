"""Carry out one directive on one draft. Whatever cannot be done exactly is left undone."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from hereof.domain.amendments import Operation
from hereof.domain.text import Span
from hereof.linking.grammar.directives import Directive, Place, Step
from hereof.linking.numbering import parts_of
from hereof.linking.replay.adding import add_definition, add_numbered, add_unnumbered
from hereof.linking.replay.draft import Draft, Extent, Leaf
from hereof.linking.replay.fragments import definitions_in, opening_number, split_among
from hereof.linking.replay.locate import (
    Located,
    described,
    entries_for,
    locate,
    quotation_of,
    term_of,
)
from hereof.linking.replay.outcome import Outcome
from hereof.linking.replay.parts import NUMBER, body_start, without_conjunction
from hereof.linking.replay.refusal import Refusal
from hereof.linking.replay.restating import names_itself, refresh_terms, restate
from hereof.linking.replay.words import (
    append,
    choose,
    find_words,
    insert_at,
    occurrences,
    replace_words,
)
from hereof.linking.sourced import Sourced
from hereof.linking.values import kind_of_value

_TERM = re.compile(r"[A-Z]\S*(?: (?:[A-Z\d(]\S*|of|and|in|to|for)){0,8}")
_OPERATIONS: dict[str, Operation] = {
    "restate": "restate",
    "restate_all": "restate",
    "replace": "replace_text",
    "set_value": "replace_text",
    "insert": "insert",
    "delete": "delete",
}


def refused(directive: Directive, reason: str, leaves: Sequence[Leaf] = ()) -> Outcome:
    place = _named(directive)
    operation = _OPERATIONS.get(directive.action, "other")
    return Outcome(operation, described(place) or None, term_of(place), None, None, leaves, reason)


def _named(directive: Directive) -> Place:
    place = directive.places[0]
    return Place(place.steps + directive.names[:1]) if directive.action == "insert" else place


def single_directives(directive: Directive) -> Iterator[Directive]:
    """One directive for each provision or definition in a block that sets out several."""
    action, place, new = directive.action, directive.places[0], directive.new
    listed = directive.names == (Step("definition"),)
    if listed or (action == "insert" and not directive.anchor and not term_of(place)):
        for term, words in (entries := definitions_in(new)):
            name = Step("definition", term)
            if action == "insert":
                yield replace(directive, new=words, names=(name,))
            else:
                yield replace(
                    directive, new=words, names=(), places=(Place((name,)).within(place),)
                )
        if entries:
            return
    if action == "delete" and new:
        terms = [term for term, _ in definitions_in(new)]
        if not terms and all(_TERM.fullmatch(t) for t in new.text.split("\n")):
            terms = [line.strip(",.;") for line in new.text.split("\n")]
        for term in terms:
            yield Directive(
                "delete", (Place((Step("definition", term),)).within(place),), at=directive.at
            )
        if not terms:
            yield replace(directive, old=new.text, new=Sourced())
        return
    try:
        if action == "restate" and len(directive.places) > 1:
            wordings = split_among(new, [place.steps[-1] for place in directive.places])
            for each, words in zip(directive.places, wordings, strict=True):
                yield replace(directive, places=(each,), new=words, names=())
        elif action == "insert" and len(directive.names) > 1:
            for name, words in zip(directive.names, split_among(new, directive.names), strict=True):
                yield replace(directive, names=(name,), new=words)
        else:
            yield replace(directive, tentative=True, names=()) if listed else directive
    except Refusal as refusal:
        for each in directive.places:
            yield Directive("other", (each,), reason=refusal.reason, at=directive.at)


class Editor:
    def __init__(self, draft: Draft, scope: Leaf | None = None) -> None:
        self.draft, self.scope = draft, scope

    def locate(self, place: Place) -> Located:
        return locate(self.draft, place, self.scope)

    def concerned(self, place: Place) -> list[Leaf]:
        """The clauses that a place comes closest to."""
        try:
            return self.locate(place).extent.leaves if place.steps else []
        except Refusal as refusal:
            return refusal.concerns.leaves if refusal.concerns else []

    def carry_out(self, directive: Directive) -> list[Outcome]:
        try:
            if directive.action == "other":
                raise Refusal(directive.reason)
            found = self.locate(directive.places[0])
            if not found.extent.text.strip() and directive.action not in ("restate", "insert"):
                raise Refusal("The provision had already been deleted.")
            if directive.old:
                return self._reword(directive, found)
            act: Callable[[Directive, Located], Outcome] = {
                "restate": self._restate,
                "insert": self._insert,
                "delete": self._delete,
                "set_value": self._set_value,
                "renumber": self._renumber,
            }[directive.action]
            return [act(directive, found)]
        except Refusal as refusal:
            return [self.refuse(directive, refusal.reason, refusal.concerns)]

    def follow(self, directive: Directive, carriers: Sequence[Leaf]) -> list[Outcome]:
        """An edit to an earlier amendment, on the clauses that carry that amendment's words."""
        extent = Extent.over(carriers)
        anywhere = replace(directive, places=(Place(),), side="")
        try:
            if not directive.old:
                raise Refusal("")
            return self._reword(anywhere, Located(extent))
        except Refusal:
            reason = (
                "It changes an earlier amendment of this provision, and was not carried through."
            )
            return [
                replace(refused(anywhere, reason, carriers), target=self._label_of(carriers[0]))
            ]

    def refuse(self, directive: Directive, reason: str, concerns: Extent | None = None) -> Outcome:
        place = directive.places[0]
        leaves = concerns.leaves if concerns else self.concerned(place)
        if not place.steps and directive.old:
            leaves = [leaf for leaf in self.draft.leaves if find_words(leaf.text, directive.old)]
        outcome = refused(directive, reason, leaves)
        return (
            replace(outcome, before="".join(leaf.text for leaf in leaves).strip() or None)
            if place.steps
            else outcome
        )

    def _edited(
        self, directive: Directive, found: Located, edit: Callable[[], Sequence[Leaf]]
    ) -> Outcome:
        """Make an edit, and report the provision's wording on both sides of it."""
        old = self.draft.subtree(found.provision) if found.provision else found.extent.leaves
        before = "".join(leaf.text for leaf in old)
        start, size = self.draft.leaves.index(old[0]), len(self.draft.leaves)
        changed = edit()
        now = self.draft.leaves[start : start + len(old) + len(self.draft.leaves) - size]
        place = directive.places[0]
        return Outcome(
            operation=_OPERATIONS.get(directive.action, "other"),
            target=described(place) or self._label_of(old[0]),
            term=term_of(place) or (old[0].heading if old[0].kind == "definition" else None),
            before=before.strip(),
            after="".join(leaf.text for leaf in now).strip(),
            leaves=changed,
        )

    def _label_of(self, leaf: Leaf) -> str | None:
        line = [leaf, *self.draft.ancestors(leaf)]
        label = next((each.label for each in line if each.label[:1] not in ("", "(")), None)
        return label or ("Recitals" if leaf.kind == "recital" else None)

    def _reword(self, directive: Directive, found: Located) -> list[Outcome]:
        extent = found.extent
        if directive.beside:
            extent, directive = self._next_to(directive, extent)
        spans = occurrences(self.draft, extent, directive)

        def edit(extent: Extent, spans: Sequence[Span]) -> list[Leaf]:
            leaves = replace_words(self.draft, extent, spans, directive.new)
            refresh_terms(leaves)
            return leaves

        if directive.places[0].steps:
            return [self._edited(directive, found, lambda: edit(extent, spans))]
        # Throughout the agreement: one edit for each clause, so that each has its own redline.
        by_leaf: dict[Leaf, list[Span]] = {}
        for leaf, start, end in (extent.part(*span).segments[0] for span in spans):
            by_leaf.setdefault(leaf, []).append(Span(start, end))
        return [
            self._edited(
                directive, Located(own := Extent.over([leaf])), lambda e=own, s=inside: edit(e, s)
            )
            for leaf, inside in by_leaf.items()
        ]

    def _next_to(self, directive: Directive, extent: Extent) -> tuple[Extent, Directive]:
        """ "The word “and” after clause (b)" is the last word of clause (b)."""
        assert directive.beside
        beside = self.locate(directive.beside).extent
        if directive.side == "before":
            leaf, start, _ = beside.segments[0]
            previous = self.draft.leaves[self.draft.leaves.index(leaf) - 1]
            beside = Extent.over([leaf]).part(0, start) if start else Extent.over([previous])
        return beside, replace(directive, side="end")

    def _restate(self, directive: Directive, found: Located) -> Outcome:
        root, place = found.extent.root, directive.places[0]
        if not place.steps:
            raise Refusal("The instruction does not say which provision it restates.")
        if directive.tentative and not (root and names_itself(root, directive.new.text)):
            raise Refusal(
                "The instruction does not say whether its words replace or add to the provision."
            )
        in_passing = place.steps[-1].kind == "definition" and root is None
        if in_passing and quotation_of(place.steps[-1].name, found.extent.text) > 60:
            raise Refusal("The term is defined in the middle of a sentence that says more.")
        return self._edited(directive, found, lambda: restate(self.draft, found, directive.new))

    def _delete(self, directive: Directive, found: Located) -> Outcome:
        extent, step = found.extent, directive.places[0].steps[-1]
        if (
            step.kind == "definition"
            and not extent.root
            and quotation_of(step.name, extent.text) > 60
        ):
            raise Refusal("The term is defined in the middle of a sentence that says more.")

        def edit() -> list[Leaf]:
            if extent.root:
                for leaf in extent.leaves:
                    leaf.words, leaf.is_changed = Sourced(), True
                return extent.leaves
            leaf, start, _ = extent.segments[0]
            text = without_conjunction(extent.text) if step.kind == "limb" else extent.text
            # A proviso or a last limb takes its comma with it, and leaves the full stop.
            closes = text.endswith(".") and step.kind != "sentence" and step.kind != "paragraph"
            kept = leaf.text[:start].rstrip(" ;," if closes else " ")
            part = extent.part(0, len(text) - closes)
            first = part.segments[0]._replace(start=len(kept))
            return self.draft.splice(Extent([first, *part.segments[1:]]), Sourced())

        return self._edited(directive, found, edit)

    def _set_value(self, directive: Directive, found: Located) -> Outcome:
        """ "The End Date is amended to be April 16": safe only if it holds one date."""
        value = kind_of_value(directive.new.text.rstrip("."))
        term = term_of(directive.places[0])
        if value is None or term is None:
            raise Refusal("The instruction does not say which words it replaces.")
        kind, pattern = value
        entry = found.extent.root
        if entry and not pattern.search(found.extent.text):
            # The glossary only points to where the term is defined.
            others = [
                leaf for leaf in self.draft.leaves if leaf is not entry and term in leaf.terms
            ]
            found = Located(Extent.over(others[:1]), others[0]) if len(others) == 1 else found
        extent = found.extent
        end = (extent.root is None and quotation_of(term, extent.text)) or len(extent.text)
        spans = [Span(*match.span()) for match in pattern.finditer(extent.text, 0, end)]
        if len(spans) != 1:
            raise Refusal(f"The definition does not hold exactly one {kind} to replace.", extent)
        return self._edited(
            directive, found, lambda: replace_words(self.draft, extent, spans, directive.new)
        )

    def _renumber(self, directive: Directive, found: Located) -> Outcome:
        # All are found first: the new (d) must not be taken for the old.
        extents = [self.locate(place).extent for place in directive.places]
        numbers = [NUMBER.match(extent.text) for extent in extents]
        if not all(numbers):
            raise Refusal("The number to change was not found.")

        def edit() -> list[Leaf]:
            changed: list[Leaf] = []
            for extent, number, name in reversed(
                list(zip(extents, numbers, directive.names, strict=True))
            ):
                assert number
                old = re.search(r"[\w.]+(?=\)?$)", number["number"])
                new = re.search(r"[\w.]+(?=\)?$)", name.name)
                assert old and new
                first = extent.segments[0].leaf.words[extent.segments[0].start :].stretches[0]
                words = Sourced.of(new[0], first.document, first.start + old.start())
                changed += self.draft.splice(extent.part(*old.span()), words)
                if extent.root:
                    stem = extent.root.label
                    renamed = re.sub(r"[\w.]+(?=\)?$)", new[0], stem)
                    for leaf in extent.leaves:
                        if leaf.label.startswith(stem):
                            leaf.label, leaf.is_changed = renamed + leaf.label[len(stem) :], True
            return changed

        leaves = list(dict.fromkeys(leaf for extent in extents for leaf in extent.leaves))
        span = self.draft.leaves[
            self.draft.leaves.index(leaves[0]) : self.draft.leaves.index(leaves[-1]) + 1
        ]
        return self._edited(directive, Located(Extent.over(span or leaves)), edit)

    def _insert(self, directive: Directive, found: Located) -> Outcome:
        if added := self._add(directive, found):
            first = added[0]
            return Outcome(
                operation="add",
                target=first.label or described(_named(directive)) or self._label_of(first),
                term=first.heading if first.kind == "definition" else term_of(directive.places[0]),
                before=None,
                after="".join(leaf.text for leaf in added).strip(),
                leaves=added,
            )
        if not directive.places[0].steps and not directive.anchor and not directive.beside:
            raise Refusal("The instruction does not say where the new words go.")
        if directive.beside:
            found = self.locate(directive.beside)
            directive = replace(directive, side="end" if directive.side == "after" else "start")
        if not found.extent.text.strip():
            raise Refusal("The provision had already been deleted.")
        return self._edited(directive, found, lambda: self._insert_words(directive, found.extent))

    def _add(self, directive: Directive, found: Located) -> list[Leaf]:
        """New wording that is a provision of its own; nothing if it is only words."""
        draft, new = self.draft, directive.new
        name = directive.names[0] if directive.names else Step("sentence")
        if name.kind == "definition":
            existing = entries_for(found.extent.leaves, name.name)
            if existing and directive.may_exist:
                return restate(draft, Located(draft.whole(existing[0]), existing[0]), new)
            return add_definition(draft, found.extent, name.name, new)
        if name.kind == "heading":
            return add_unnumbered(draft, found.extent, new, name.name)
        label = (
            f"({name.name})" if name.kind == "limb" else name.name if name.kind == "label" else ""
        )
        if not label and not directive.anchor and directive.side != "start":
            label = opening_number(new.text)
            label = f"({label})" if label.isalpha() else label
        if not parts_of(label):
            return []
        label = re.sub(r"(?i)^(?:section|clause) ", "", label)
        if directive.beside and label.startswith("("):
            found = (
                self.locate(Place(directive.beside.steps[:-1]))
                if directive.beside.steps[-1].kind == "limb"
                else found
            )
        return add_numbered(draft, draft.whole(self.scope), found, label, new, directive.may_exist)

    def _insert_words(self, directive: Directive, extent: Extent) -> list[Leaf]:
        draft, new = self.draft, directive.new
        if directive.anchor:
            anchors = find_words(extent.text, directive.anchor, then=directive.followed_by)
            offsets = [
                span.end if directive.side == "after" else span.start
                for span in choose(extent, anchors, directive)
            ]
            leaves = [
                leaf for at in reversed(offsets) for leaf in insert_at(draft, extent, at, new)
            ]
        elif directive.side == "start":
            leaves = insert_at(draft, extent, body_start(extent), new)
        elif directive.side == "end" or (
            new.text[0].isupper() and new.text.rstrip('”"')[-1:] == "."
        ):
            leaves = append(draft, extent, new)
        else:
            raise Refusal("The instruction does not say where the new words go.")
        refresh_terms(leaves)
        return list(dict.fromkeys(leaves))
