// Slow requests: each shows what it is doing and for how long, and can be cancelled.

import { ask } from "./api.js";
import { byId, html } from "./dom.js";
import { state, update, watch } from "./state.js";
import { sentence } from "./words.js";

/** The server's answer, or null if it was cancelled or failed. A failure is shown as a notice. */
export async function search(text, path, body, controller = new AbortController()) {
  const entry = { text, controller, began: Date.now() };
  update({ searches: [...state.searches, entry] });
  try {
    const answer = await ask(path, { body, signal: controller.signal });
    return controller.signal.aborted ? null : answer;
  } catch (error) {
    if (!controller.signal.aborted) update({ notice: error.message });
    return null;
  } finally {
    update({ searches: state.searches.filter((other) => other !== entry) });
  }
}

function showTimes() {
  byId("progress")
    .querySelectorAll("time")
    .forEach((time, index) => {
      time.textContent = `${Math.floor((Date.now() - state.searches[index]?.began) / 1000) || 0} s`;
    });
}

function drawSearches() {
  const rows = state.searches.map(({ text, controller }) => {
    const cancel = html("button", { click: () => controller.abort(), "data-focus": text }, "Cancel");
    return html(
      "div",
      {},
      html("progress"),
      text,
      html("time", { class: "faint", "aria-hidden": true }),
      cancel,
    );
  });
  byId("progress").replaceChildren(...rows);
  byId("progress").hidden = !rows.length;
  showTimes();
}

export function setUpProgress() {
  watch(() => [state.searches], drawSearches);
  setInterval(showTimes, 250);
  const notice = byId("notice");
  notice.querySelector("button").addEventListener("click", () => update({ notice: null }));
  watch(
    () => [state.notice],
    () => {
      notice.hidden = !state.notice;
      notice.querySelector("span").textContent = sentence(state.notice ?? "");
    },
  );
}
