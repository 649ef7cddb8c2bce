// Finds cited words in the open document. They may run over several clauses.

const bare = (text) => text.replace(/\s+/g, "");

/** A map from clause id to [start, end] in its text, in reading order. Empty if not found. */
export function locate(quote, clauses, from) {
  const wanted = bare(quote);
  const marks = new Map();
  const rest = clauses.slice(clauses.findIndex((clause) => clause.id === from));
  const texts = rest.map((clause) => bare(clause.text));
  let start = texts.join("").indexOf(wanted);
  // The same words in another clause are not the words that were cited.
  if (!wanted || start < 0 || start >= extent(rest, texts)) return marks;
  let end = start + wanted.length;
  for (const [index, clause] of rest.entries()) {
    const { length } = texts[index];
    if (length && start < length) {
      const first = position(clause.text, Math.max(start, 0));
      marks.set(clause.id, [first, position(clause.text, Math.min(end, length) - 1) + 1]);
    }
    start -= length;
    end -= length;
    if (end <= 0) break;
  }
  return marks;
}

/** The length of the first clause together with its sub-clauses. */
function extent(clauses, texts) {
  const family = new Set([clauses[0].id]);
  let length = texts[0].length;
  for (let index = 1; family.has(clauses[index]?.parent); index++) {
    family.add(clauses[index].id);
    length += texts[index].length;
  }
  return length;
}

/** Where the character stands that is `nth` when white space is not counted. */
function position(text, nth) {
  for (let index = 0; ; index++) if (!/\s/.test(text[index]) && nth-- === 0) return index;
}
