"""Chooses the few documents that a question will load, however many the matter has."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hereof.catalog.pinned import PinnedMatter
from hereof.ports.search import Hit
from hereof.ports.services import Services
from hereof.retrieval.routing import Route
from hereof.retrieval.sheets import Sheet, sheet_of
from hereof.retrieval.words import words

MAX_DOCUMENTS = 10
_MAX_FAMILIES = 6
_SURVEY_HITS = 200
# In cosine: how much nearer an unnamed document's passage must be to beat a named one's.
_NAMED_LEAD = 0.9
_LIKELY = 0.75
_WITHIN = 0.2
_BEST_WORD_MATCH = 0.15


class Candidates(NamedTuple):
    # Likeliest first, and all in force.
    sheets: list[Sheet]
    # Routing's weight for each sheet.
    weights: list[float]
    # Every document, likeliest first.
    order: list[str]


def find_candidates(
    services: Services, matter: PinnedMatter, route: Route, subject: str, also: Sequence[str]
) -> Candidates:
    [vector] = services.embedder.embed_questions([subject])
    families = matter.snapshot.families
    revision_of = {entry.name: entry.revision for entry in matter.snapshot.entries}
    weight_of = {name: route.weights[i] for i, f in enumerate(families) for name in f.members}
    named = [revision_of[name] for name, weight in weight_of.items() if weight > _LIKELY]
    index = services.index

    hits = index.nearest(matter.id, revision_of.values(), vector, _SURVEY_HITS)
    if len(named) < len(revision_of):
        hits += index.nearest(matter.id, named, vector, _SURVEY_HITS)
    nearest = _best_by_revision(hits)
    floor = min(nearest.values(), default=0.0)
    # Words decide between documents only when there are too many to load them all.
    crowded = len(named) > _MAX_FAMILIES
    matched = _best_by_revision(
        index.matching(matter.id, named, words(subject), _SURVEY_HITS) if crowded else ()
    )
    best_match = max(matched.values(), default=0.0) or 1.0
    promise = {
        name: nearest.get(revision, floor)
        + _BEST_WORD_MATCH * matched.get(revision, 0.0) / best_match
        + _NAMED_LEAD * weight_of[name]
        + _WITHIN * (name in route.instruments)
        for name, revision in revision_of.items()
    }
    order = sorted(promise, key=lambda name: -promise[name])

    chosen = _families(matter, order, promise)
    members = [name for family in chosen for name in family]
    # Each family's agreement comes first: its amendments' words are found in it.
    wanted = [agreement_of(matter, family[0]) for family in chosen]
    wanted += sorted(members, key=lambda name: -promise[name])
    sheets = []
    for name in list(dict.fromkeys(wanted))[: 2 * MAX_DOCUMENTS]:
        if len(sheets) < MAX_DOCUMENTS and matter.wording(name).in_force:
            sheets.append(sheet_of(matter, name))
    for name in also:
        if matter.wording(name).in_force and all(sheet.name != name for sheet in sheets):
            sheets.append(sheet_of(matter, name))

    return Candidates(sheets, [weight_of[sheet.name] for sheet in sheets], order)


def likeliest_agreement(matter: PinnedMatter, route: Route) -> str | None:
    """None when routing cannot choose between families."""
    if route.weights.count(1.0) != 1:
        return None
    return agreement_of(matter, matter.snapshot.families[route.weights.index(1.0)].members[0])


def _best_by_revision(hits: Iterable[Hit]) -> dict[str, float]:
    return {hit.revision: hit.score for hit in sorted(hits, key=lambda hit: hit.score)}


def _families(
    matter: PinnedMatter, order: Sequence[str], promise: dict[str, float]
) -> list[tuple[str, ...]]:
    chosen: dict[tuple[str, ...], None] = {}
    for name in order:
        if len(chosen) == _MAX_FAMILIES or promise[name] < promise[order[0]] - _WITHIN:
            break
        chosen[matter.family_entry(name).members] = None
    return list(chosen)


def agreement_of(matter: PinnedMatter, name: str) -> str:
    """The last restatement that had been made by the date, or else the first document."""
    members = matter.family_entry(name).members
    for entry in map(matter.entry, reversed(members)):
        date = entry.profile.date
        if entry.lineage.kind == "restatement" and (date is None or date <= matter.as_of):
            return entry.name
    return members[0]
