// Choosing a matter, and naming a new one. A matter exists once it has a file.

import { call, matterPath, tenantPath, whole } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { go } from "./place.js";
import { state, watch } from "./state.js";

const open = (matter) => go({ matter, document: null, clause: null, asOf: null });

const askForMatter = () => byId("matter-dialog").showModal();

export async function startMatters() {
  const names = new Set((await whole("GET", `${tenantPath()}/matters`)).items);
  const picker = byId("matter");
  const first = [state.session.matter, ...names].find((name) => names.has(name));
  // Not `open`: a date that was picked while the list was loading must stay.
  if (!state.matter) go({ matter: first ?? state.session.matter }, { replace: true });

  watch(["matter"], () => {
    names.add(state.matter ?? state.session.matter);
    fill(
      picker,
      [...names].sort().map((name) => el("option", { value: name }, name)),
    );
    picker.value = state.matter;
    document.title = `${state.matter} · hereof`;
  });
  picker.addEventListener("change", () => open(picker.value));
  byId("new-matter").addEventListener("click", askForMatter);
  byId("matter-form").addEventListener("submit", create);
}

async function create(event) {
  if (event.submitter?.value === "cancel") return;
  event.preventDefault();
  const name = byId("matter-name").value.trim();
  try {
    // The server knows which names are allowed.
    await call("GET", `${matterPath(name)}/documents`, { query: { limit: 1 } });
  } catch (problem) {
    if (problem.kind !== "NotFound") return void fill(byId("matter-fault"), problem.message);
  }
  fill(byId("matter-fault"));
  byId("matter-form").reset();
  byId("matter-dialog").close();
  open(name);
}
