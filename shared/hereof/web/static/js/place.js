// Keeps the reader's place in the address, so that Back, reload and bookmarks work.

import { state, update } from "./state.js";

const KEYS = ["matter", "document", "clause", "asOf"];

export function addressOf(changes) {
  const place = { ...state, ...changes };
  const known = KEYS.filter((key) => place[key] !== null);
  return `#${new URLSearchParams(known.map((key) => [key, place[key]]))}`;
}

/** Moves to a place, and scrolls to its clause. `quote` is words to mark there. */
export function go({ quote = null, ...changes }, { replace = false } = {}) {
  const address = addressOf(changes);
  if (replace || address === location.hash) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  arrive(quote);
}

/** Selects a clause where it is, without scrolling or adding to the history. */
export function select(clause) {
  history.replaceState(null, "", addressOf({ clause }));
  update({ clause });
}

export function followAddress() {
  addEventListener("popstate", () => arrive(null));
  arrive(null);
}

function arrive(quote) {
  const given = new URLSearchParams(location.hash.slice(1));
  const place = Object.fromEntries(KEYS.map((key) => [key, given.get(key)]));
  place.clause = /^\d+$/.test(place.clause) ? Number(place.clause) : null;
  if (!/^\d{4}-\d\d-\d\d$/.test(place.asOf) || Number.isNaN(Date.parse(place.asOf)))
    place.asOf = null;
  // What was loaded for another matter, document or date must not show for even a moment.
  const moved = (key) => place[key] !== state[key];
  if (moved("matter")) Object.assign(place, { files: null, snapshot: null });
  if (["matter", "document", "asOf"].some(moved)) place.reading = null;
  update({ ...place, visit: { clause: place.clause, quote } });
}
