"""Checks a draft's quotes against the sources, and finds the clause and page of each."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from hereof.answering.markup import from_text
from hereof.answering.quotes import find_quote, occurrences, quoted_in, unquote
from hereof.answering.replies import Draft, DraftCitation
from hereof.answering.sources import Source, Sources
from hereof.catalog.pinned import PinnedMatter
from hereof.domain.answers import Citation
from hereof.domain.clauses import Clause
from hereof.domain.provisions import Provision
from hereof.domain.wording import Wording
from hereof.retrieval.tree import cited_label

_MARKER = re.compile(r" ?\[(\d{1,3})\]")


@dataclass(frozen=True, slots=True)
class Checked:
    answer: str
    citations: tuple[Citation, ...]
    failed_quotes: tuple[str, ...]


def check(draft: Draft, sources: Sources, matter: PinnedMatter, question: str) -> Checked:
    citations, failed = [], []
    for cited in draft.citations:
        citation = _verify(cited, sources, matter)
        if citation is None or citation.quote is None:
            failed.append(cited.quote)
        if citation:
            citations.append(citation)
    prose = from_text(draft.answer)
    texts = [question, *(source.text for source in sources.by_id.values())]
    invented = [q for q in quoted_in(prose) if not any(find_quote(q, text) for text in texts)]
    # Numbers that the model made up for sources that don't exist would look like support.
    dropped = {cited.number for cited in draft.citations} - {c.number for c in citations}
    prose = _MARKER.sub(lambda marker: "" if int(marker[1]) in dropped else marker[0], prose)
    return Checked(
        unquote(prose, frozenset(invented)),
        tuple(citations),
        tuple(dict.fromkeys(failed + invented)),
    )


def _verify(cited: DraftCitation, sources: Sources, matter: PinnedMatter) -> Citation | None:
    named = sources.by_id.get(cited.source)
    if named is None:
        return None
    quote = from_text(cited.quote)
    # A slip of one id is put right, but never by moving the words to another document.
    neighbours = (s for s in sources.by_id.values() if s.document == named.document)
    for source in (named, *neighbours):
        if span := find_quote(quote, source.text):
            words = span.of(source.text)
            if source.provision:
                return _in_provision(cited.number, words, source.provision, matter)
            return _in_document(cited, words, source, matter)
    if provision := named.provision:
        clause = provision.clauses[0]
        return Citation(cited.number, named.document, provision.label, provision.page, clause, None)
    return None


def _in_provision(number: int, words: str, provision: Provision, matter: PinnedMatter) -> Citation:
    name = provision.document
    nodes = [matter.wording(name).nodes[clause] for clause in provision.clauses]
    span = find_quote(words, "".join(node.text for node in nodes))
    node, offset = nodes[0], span.start if span else 0
    for node in nodes:
        if offset < len(node.text):
            break
        offset -= len(node.text)
    revision = matter.revision(name)
    page = node.page
    if not node.edits and node.id < len(revision.clauses):
        page = revision.document.page_at(revision.clauses[node.id].span.start + offset)
    label = node.label or provision.label
    return Citation(number, name, label, page, node.id, words, node.from_ocr)


def _in_document(
    cited: DraftCitation, words: str, source: Source, matter: PinnedMatter
) -> Citation | None:
    revision = matter.revision(source.document)
    document, clauses = revision.document, revision.clauses
    within = max(document.text.find(source.text.strip()), 0)
    places = [
        (clauses[max(bisect_right(clauses, start, key=lambda c: c.span.start) - 1, 0)], start)
        for start in (within + span.start for span in occurrences(words, document.text[within:]))
    ]
    if not places:
        return None
    # The same words may stand in the contents and in several clauses.
    wanted = _bare(cited.clause)
    clause, start = min(
        places,
        key=lambda place: (
            place[0].kind == "contents",
            _bare(place[0].label) != wanted,
            not _bare(place[0].label).startswith(wanted),
        ),
    )
    page = document.page_at(start)
    wording = matter.wording(source.document)
    superseded = _superseded(words, clause, wording)
    node = wording.nodes.get(clause.id)
    label = cited_label(wording, node) if node else clause.label
    from_ocr = page in document.ocr_pages
    return Citation(
        cited.number, source.document, label, page, clause.id, words, from_ocr, superseded
    )


def _superseded(words: str, clause: Clause, wording: Wording) -> bool:
    node = wording.nodes.get(clause.id)
    if wording.superseded_by or (node and node.superseded):
        return True
    current = "".join(node.text for node in wording.nodes.values())
    if node is not None and not node.edits:
        return find_quote(words, current) is None
    standing = node or wording.nodes.get(wording.replaced.get(clause.id, -1))
    return standing is None or find_quote(words, _with_subclauses(standing.id, wording)) is None


def _with_subclauses(clause: int, wording: Wording) -> str:
    node = wording.nodes[clause]
    return node.text + "".join(_with_subclauses(child, wording) for child in node.children)


def _bare(label: str) -> str:
    return re.sub(r"^(section|clause|paragraph|§)|\s", "", label.strip().lower())
