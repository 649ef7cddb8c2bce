// An answer, with citations that lead to the cited words.

import { el } from "./dom.js";
import { asOfName, documentName, joined, moment, plural } from "./format.js";
import { linkTo } from "./links.js";
import { warnings } from "./notices.js";
import { provisionList, qualifiers } from "./provisions.js";
import { state } from "./state.js";
import { usageTable } from "./usage.js";

const STATUSES = {
  answered: "Answered",
  partly_answered: "Partly answered",
  not_found: "Not found in what was read",
  not_in_documents: "Not in the documents",
  unanswered: "No answer was written",
};
const OUTDATED = "The matter’s documents have changed since this was asked. Ask again to be sure.";

export function answerView({ answer, asked_at: askedAt, question }) {
  const { citations, provisions } = answer;
  const asOf = question.as_of;
  const placeOf = ({ document, clause, quote }) => ({ document, clause, quote, asOf });
  const open =
    answer.parts.length > 1 ? answer.parts.filter((part) => part.status !== "answered") : [];
  return el(
    "article.answer",
    {},
    el(
      "header",
      {},
      el(`span.verdict.${answer.status}`, {}, STATUSES[answer.status]),
      el("span.about", {}, joined(moment(askedAt), asOf && `wording ${asOfName(asOf)}`)),
    ),
    el("h2.title", {}, answer.question),
    warnings(answer.snapshot === state.snapshot ? [] : [OUTDATED]),
    answer.answer && el("p.prose", {}, prose(answer.answer, citations, placeOf)),
    warnings([
      ...open.map((part) => `${STATUSES[part.status]}: ${part.question}`),
      ...answer.warnings,
    ]),
    citations.length > 0 &&
      el(
        "ol.sources",
        {},
        citations.map((each) => el("li", {}, citation(each, placeOf(each), provisions))),
      ),
    usageTable(answer),
    provisions.length > 0 &&
      el(
        "details",
        { open: answer.answer ? null : "" },
        el("summary", {}, `${plural(provisions.length, "provision")} retrieved`),
        provisionList(provisions, asOf),
      ),
  );
}

function prose(text, citations, placeOf) {
  return text.split(/ ?(\[\d+\])/).map((piece) => {
    const cited = citations.find(({ number }) => piece === `[${number}]`);
    return cited ? linkTo("a.marker", placeOf(cited), String(cited.number)) : piece;
  });
}

function citation(
  { number, document, label, page, quote, superseded, from_ocr: fromScan },
  place,
  provisions,
) {
  const provision = provisions.find(
    (p) => p.document === document && p.clauses.includes(place.clause),
  );
  return linkTo(
    "a.source",
    place,
    el(
      "header",
      {},
      el("span.marker", {}, String(number)),
      label && el("b", {}, label),
      el("span.about", {}, joined(documentName(document), page && `page ${page}`)),
      provision && qualifiers(provision),
      superseded && el("span.note.unapplied", {}, "Since replaced"),
      fromScan && el("span.note.plain", {}, "From a scan"),
    ),
    quote
      ? el("blockquote.wording", {}, quote)
      : el("p.fault", {}, "The model’s quote is not in this clause, so it is not shown."),
  );
}
