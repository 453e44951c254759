// Asking mapkit for a wall, and the row of walls to choose from.

import { showWall } from "./camera.js";
import { byId, html } from "./dom.js";
import { edited, fileOf, labelOf, planOf } from "./plan.js";
import { search } from "./progress.js";
import { commit, state, update, watch } from "./state.js";

let running = null;

/** Stop a search whose answer is no longer wanted, and withdraw the walls that were on offer. */
export function stopPlanning() {
  running?.abort();
  update({ options: [] });
}

function optionsOf(wall, { moment }) {
  const option = (label, found) => ({ label, plan: edited(planOf(found, moment)) });
  if (wall.status === "none") return wall.closest ? [option("Closest wall", wall.closest)] : [];
  return [
    option("Best", wall),
    ...wall.alternatives.map((other, index) => option(`Alt. ${index + 1}`, other)),
  ];
}

/** Find a wall that keeps the pieces of `request`. The best is shown at once, and the alternatives follow. */
async function findWall(request, { amend = false } = {}) {
  stopPlanning();
  const controller = (running = new AbortController());
  const [before, body] = [state.plan, fileOf(request)];
  const first = await search("Step 1 of 2: searching for a wall", "walls", body, controller);
  if (!first) return;
  const options = optionsOf(first.wall, request);
  const untouched = state.plan === before && !state.draft;
  if (first.wall.status === "none") {
    const { at, against, reason } = first.wall;
    if (untouched && amend) commit({ ...before, at, against }, { amend });
    update({ options, notice: `no wall: ${reason.message}` });
    if (untouched && amend) showWall();
    return;
  }
  if (untouched) {
    commit(options[0].plan, { amend, options });
    showWall();
  } else {
    update({ options, notice: "a wall was found while you were editing; click Best to take it" });
  }
  const second = await search(
    "Step 2 of 2: looking for alternatives",
    "walls?alternatives",
    body,
    controller,
  );
  if (second) update({ options: [options[0], ...optionsOf(second.wall, request).slice(1)] });
}

/** Plan the wall of `plan`, which has no pieces yet, as one step to undo. */
export function planFrom(plan) {
  commit(plan, { wantedMoment: null });
  findWall(plan, { amend: true });
}

function drawOptions() {
  const buttons = state.options.map(({ label, plan }) => {
    const title = [...plan.buildings, ...plan.plugs].map(({ type }) => labelOf(type)).join(", ");
    const click = () => {
      commit(plan);
      showWall();
    };
    return html("button", { title, click, "aria-pressed": fileOf(plan) === fileOf(state.plan) }, label);
  });
  byId("options").replaceChildren(...buttons);
}

export function setUpPlanner() {
  watch(() => [state.options, state.plan], drawOptions);
  byId("complete").addEventListener("click", () => findWall(state.plan));
  byId("plan").addEventListener("click", () => findWall({ ...state.plan, buildings: [], plugs: [] }));
}
