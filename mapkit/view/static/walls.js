// The list of the user's walls, which is shown when there are several.

import { byId, html } from "./dom.js";
import { travel } from "./edits.js";
import { commitWork } from "./history.js";
import { nameOf } from "./places.js";
import { state, watch } from "./state.js";

export const switchTo = (index) => travel(() => commitWork({ ...state.work, index }, { wantedMoment: null }));

function forget(gone) {
  const { walls, index } = state.work;
  const rest = { walls: walls.toSpliced(gone, 1), index: Math.max(index - (gone <= index ? 1 : 0), 0) };
  travel(() => commitWork(rest, { wantedMoment: null }));
}

function drawWalls() {
  const { walls, index } = state.work ?? { walls: [] };
  const rows = walls.map((plan, number) => {
    const [name, focus] = [nameOf(plan), `wall ${number}`];
    const pick = { class: "quiet pick", click: () => switchTo(number), "aria-current": number === index };
    const remove = { class: "quiet", click: () => forget(number), "aria-label": `Remove ${name}` };
    return html(
      "li",
      { class: number === index ? "selected" : "" },
      html("button", { ...pick, "data-focus": focus }, name),
      html("button", { ...remove, "data-focus": `remove ${focus}` }, "×"),
    );
  });
  byId("walls").replaceChildren(...rows);
  byId("walls").parentElement.hidden = walls.length < 2;
}

export function setUpWalls() {
  watch(() => [state.work], drawWalls);
}
