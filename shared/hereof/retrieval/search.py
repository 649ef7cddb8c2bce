"""navembed: the provisions that best answer a question, with no language model."""

from hereof.catalog.pinned import PinnedMatter
from hereof.domain.provisions import Evidence
from hereof.domain.questions import Question
from hereof.ports.services import Services
from hereof.retrieval.caveats import caveats
from hereof.retrieval.extract import Extract
from hereof.retrieval.ranking import Ranked, rank

# This many segments in a row that do not fit, and the extract is full.
_MISSES = 8


def search(services: Services, matter: PinnedMatter, question: Question) -> Evidence:
    ranked = rank(services, matter, question)
    extract = Extract(matter, question.budget)
    fill(extract, ranked)
    provisions = extract.provisions()
    return Evidence(provisions, tuple(caveats(matter, (p.document for p in provisions))))


def fill(extract: Extract, ranked: Ranked) -> None:
    misses = 0
    for sheet, segment in ranked.best_first():
        if extract.add(sheet, [segment]):
            continue
        if extract.room == extract.size:
            extract.add_opening(sheet, segment)
        misses += 1
        if misses == _MISSES:
            break
