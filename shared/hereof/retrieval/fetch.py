"""S2: the picked clauses, verbatim, with what they depend on."""

from collections.abc import Sequence

from hereof.catalog.pinned import PinnedMatter
from hereof.domain.provisions import Evidence
from hereof.domain.questions import Question
from hereof.ports.services import Services
from hereof.retrieval.caveats import caveats
from hereof.retrieval.extract import Extract
from hereof.retrieval.ranking import rank
from hereof.retrieval.scan import ScanView
from hereof.retrieval.search import fill
from hereof.retrieval.sheets import sheet_of

MAX_PICKS = 10


def fetch(
    services: Services,
    matter: PinnedMatter,
    question: Question,
    picks: Sequence[str],
    view: ScanView,
) -> Evidence:
    extract = Extract(matter, question.budget)
    for document, clause in [view.ids[pick] for pick in picks if pick in view.ids][:MAX_PICKS]:
        sheet = sheet_of(matter, document)
        extract.add(sheet, sheet.all_segments(sheet.wording.nodes[clause]))
    fill(extract, rank(services, matter, question))
    provisions = extract.provisions()
    return Evidence(provisions, tuple(caveats(matter, (p.document for p in provisions))))
