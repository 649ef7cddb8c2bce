// Empty states, errors and passing messages.

import { Problem } from "./api.js";
import { byId, el, fill } from "./dom.js";

const NOTICE_MILLISECONDS = 8000;

export function notify(message) {
  const notice = el("p", { onclick: () => notice.remove() }, message);
  fill(byId("notices"), notice);
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

export const empty = (title, text, ...actions) =>
  el("div.empty", {}, el("h2", {}, title), el("p", {}, text), actions);

export const loading = (text) => el("p.loading", {}, text);

export const warnings = (texts) =>
  texts.length > 0 &&
  el(
    "ul.warnings",
    {},
    texts.map((text) => el("li", {}, text)),
  );

export const failure = (message, retry) =>
  el(
    "div.failure",
    { role: "alert" },
    el("p", {}, message),
    retry && el("button", { onclick: retry }, "Try again"),
  );

/** Does the work. If the server refuses or is gone, says so in `element`, with a way to retry. */
export async function attempt(element, work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Problem)
      fill(
        element,
        failure(error.message, () => attempt(element, work)),
      );
    else if (error.name !== "AbortError") throw error;
  }
}
