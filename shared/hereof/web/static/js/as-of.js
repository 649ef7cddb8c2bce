// The date whose wording is shown, and a standing notice whenever that is not today.

import { byId, el, fill } from "./dom.js";
import { AS_SIGNED, day } from "./format.js";
import { go } from "./place.js";
import { state, watch } from "./state.js";

export function startAsOf() {
  const [today, signed, date, notice] = ["as-today", "as-signed", "as-date", "date-notice"].map(
    byId,
  );
  const backToToday = () => go({ asOf: null });

  today.addEventListener("click", backToToday);
  signed.addEventListener("click", () => go({ asOf: AS_SIGNED }));
  // A year that is being typed passes through 0002, 0020 and 0202, which are out of range.
  date.addEventListener("change", () => date.validity.valid && go({ asOf: date.value || null }));

  watch(["asOf"], () => {
    const chosen = state.asOf && state.asOf !== AS_SIGNED ? state.asOf : "";
    today.setAttribute("aria-pressed", !state.asOf);
    signed.setAttribute("aria-pressed", state.asOf === AS_SIGNED);
    date.classList.toggle("chosen", Boolean(chosen));
    if (date.value !== chosen) date.value = chosen;
    notice.hidden = !state.asOf;
    fill(
      notice,
      chosen
        ? `This is the wording as of ${day(chosen)}, which may not be today’s.`
        : "This is the wording as signed, before any amendment.",
      el("button.quiet", { onclick: backToToday }, "Back to today"),
    );
  });
}
