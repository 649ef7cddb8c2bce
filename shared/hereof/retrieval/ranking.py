"""Scores every segment of the likely documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hereof.catalog.pinned import PinnedMatter
from hereof.domain.questions import Question
from hereof.ports.services import Services
from hereof.retrieval.candidates import find_candidates
from hereof.retrieval.provisions import is_live
from hereof.retrieval.routing import route
from hereof.retrieval.sheets import Scores, Sheet
from hereof.retrieval.subject import subject_of
from hereof.retrieval.words import stems, words


@dataclass(frozen=True, slots=True)
class Ranked:
    subject: str
    # Likeliest first. A segment that must not be offered scores minus infinity.
    scores: dict[Sheet, Scores]
    # Every document of the matter, likeliest first.
    documents: list[str]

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


def rank(services: Services, matter: PinnedMatter, question: Question) -> Ranked:
    matter.require_embedder(services.embedder.name)
    found = route(matter, question.text)
    subject = subject_of(question.text, found)
    [vector] = services.embedder.embed_questions([subject])
    candidates = find_candidates(services, matter, found, vector, words(subject))
    scores = {}
    for sheet, weight in zip(candidates.sheets, candidates.weights, strict=True):
        score = np.zeros(len(sheet.segments))
        for document, rows in sheet.sources.items():
            for span, cosine in candidates.hits.get(document, ()):
                hit = rows[(rows[:, 0] < span.end) & (rows[:, 1] > span.start), 2]
                score[hit] = np.maximum(score[hit], cosine)
        for stem in set(stems(subject)):
            counts = sheet.body.counts(stem)
            score += (
                0.03 * np.log((len(counts) + 1) / (np.count_nonzero(counts) + 1)) * (counts > 0)
            )
        live = [is_live(s.node) and not s.node.amends for s in sheet.segments]
        scores[sheet] = np.where(live, score + 0.3 * weight, -np.inf)
    return Ranked(subject, scores, candidates.order)
