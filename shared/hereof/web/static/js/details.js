// One clause's details, remembered until the date or the matter's contents change.

import { call, matterPath } from "./api.js";
import { state } from "./state.js";

const known = new Map();
let edition;

export async function detailsOf(document, clause, signal) {
  const now = JSON.stringify([state.matter, state.snapshot, state.asOf]);
  if (now !== edition) known.clear();
  edition = now;
  const key = JSON.stringify([now, document, clause]);
  if (known.has(key)) return known.get(key);
  const query = { document, clause, as_of: state.asOf };
  const details = await call("GET", `${matterPath()}/clause`, { query, signal });
  known.set(key, details);
  return details;
}
