"""Scores every segment of the likely documents, in points on a log-likelihood scale."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hereof.catalog.pinned import PinnedMatter
from hereof.domain.questions import Question
from hereof.ports.services import Services
from hereof.retrieval.candidates import find_candidates, likeliest_agreement
from hereof.retrieval.carriers import pass_to_carriers
from hereof.retrieval.context import context_signals
from hereof.retrieval.reranking import RERANKED, reranker_scores
from hereof.retrieval.routing import Route, route
from hereof.retrieval.sheets import Scores, Sheet, sheet_of
from hereof.retrieval.signals import Asked, Signals, meaning_signals, own_signals
from hereof.retrieval.subject import subject_of
from hereof.retrieval.words import words

Weights = Mapping[str, float]

# docs/retrieval.md says what each signal is, and docs/figures.md what it contributes.
WEIGHTS: Weights = {
    "routing": 6.0,
    "instrument_named": 3.0,
    "label": 8.0,
    "meaning": 6.5,
    "heading_meaning": 1.0,
    "words": 0.29,
    "heading_words": 4.5,
    "term": 1.7,
    "definition_asked": 6.0,
    "flags": 1.0,
    "often_cited": 0.4,
    "formalities": -3.0,
    # These weigh the first pass's scores.
    "own": 0.45,
    "section": 0.4,
    "neighbours": 0.25,
    "opens_section": 0.8,
    "definition": 0.3,
    "reference": 0.3,
    "override": 0.3,
    "citation": 0.1,
}
# The share of the reranker's logit that is added to the best segments' scores.
_RERANKER = 0.25


@dataclass(frozen=True, slots=True)
class Ranked:
    subject: str
    # Likeliest document first. A segment that must not be offered scores minus infinity.
    scores: dict[Sheet, Scores]
    # Every document of the matter, likeliest first.
    documents: list[str]

    @property
    def sheets(self) -> dict[str, Sheet]:
        return {sheet.name: sheet for sheet in self.scores}

    def best_first(self) -> Iterator[tuple[Sheet, int]]:
        if not self.scores:
            return
        sheets = list(self.scores)
        joined = np.concatenate(list(self.scores.values()))
        starts = np.cumsum([0, *(len(sheet.segments) for sheet in sheets)])
        order = np.argsort(-joined, kind="stable")[: np.isfinite(joined).sum()]
        owners = np.searchsorted(starts, order, side="right") - 1
        for owner, segment in zip(owners.tolist(), (order - starts[owners]).tolist(), strict=True):
            yield sheets[owner], segment


def rank(
    services: Services,
    matter: PinnedMatter,
    question: Question,
    also: Sequence[str] = (),
    weights: Weights = WEIGHTS,
) -> Ranked:
    """Documents in `also` are ranked whether or not they seem likely."""
    matter.require_embedder(services.embedder.name)
    found = route(matter, question.text if weights["routing"] else "")
    subject = _subject(matter, question, found)
    [vector] = services.embedder.embed_questions([subject])
    candidates = find_candidates(services, matter, found, vector, words(subject), also)
    asked = Asked.of(subject, candidates.sheets)
    signals = {
        sheet: own_signals(sheet, asked)
        | meaning_signals(sheet, candidates.hits, candidates.floor)
        | {
            "routing": np.full(len(sheet.segments), weight),
            "instrument_named": sheet.written_by(found.instruments),
        }
        for sheet, weight in zip(candidates.sheets, candidates.weights, strict=True)
    }
    ranked = Ranked(subject, _scores(signals, weights), candidates.order)
    if question.rerank:
        _rerank(services, ranked)
    return ranked


def rank_by_words(matter: PinnedMatter, question: Question, names: Sequence[str]) -> Ranked:
    """With no vector, for the full scan. It ranks the named documents and their agreements."""
    subject = _subject(matter, question, route(matter, question.text))
    wanted = dict.fromkeys([*names, *(matter.family_entry(name).members[0] for name in names)])
    sheets = [sheet_of(matter, name) for name in wanted if matter.wording(name).in_force]
    asked = Asked.of(subject, sheets)
    signals = {sheet: own_signals(sheet, asked) for sheet in sheets}
    return Ranked(subject, _scores(signals, WEIGHTS), list(wanted))


def _subject(matter: PinnedMatter, question: Question, found: Route) -> str:
    agreement = likeliest_agreement(matter, found) if found.party_words else None
    text = matter.revision(agreement).document.text if agreement else ""
    return subject_of(question.text, found, text)


def _scores(signals: Mapping[Sheet, Signals], weights: Weights) -> dict[Sheet, Scores]:
    first = {sheet: _weighed(each, weights) for sheet, each in signals.items() if sheet.segments}
    if not first:
        return {}
    pass_to_carriers(first)
    return {
        sheet: np.where(sheet.offered, _weighed(each, weights), -np.inf)
        for sheet, each in context_signals(first).items()
    }


def _weighed(signals: Signals, weights: Weights) -> Scores:
    total: Scores = np.sum([weights[name] * values for name, values in signals.items()], axis=0)
    return total


def _rerank(services: Services, ranked: Ranked) -> None:
    best = [each for each, _ in zip(ranked.best_first(), range(RERANKED), strict=False)]
    logits = reranker_scores(services, ranked.subject, best)
    for (sheet, segment), logit in zip(best, logits, strict=True):
        ranked.scores[sheet][segment] += _RERANKER * (logit - min(logits))
