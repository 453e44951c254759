// Asking mapkit for a wall, and the row of walls to choose from.

import { showWall } from "./camera.js";
import { byId, html } from "./dom.js";
import { edited, fileOf, isEmpty, labelOf, planOf } from "./plan.js";
import { search } from "./progress.js";
import { commit, state, update, watch } from "./state.js";

let running = null;

/** Stop a search whose answer is no longer wanted, and withdraw the walls that were on offer. */
export function stopPlanning() {
  running?.abort();
  update({ options: [], planning: null, noWall: null });
}

export const isSearchingForWall = () =>
  !state.options.length && state.searches.some(({ controller }) => controller === running);

function optionsOf(wall, { moment }) {
  const option = (label, found) => ({ label, plan: edited(planOf(found, moment)) });
  if (wall.status === "none") return wall.closest ? [option("Closest wall", wall.closest)] : [];
  return [
    option("Best", wall),
    ...wall.alternatives.map((other, index) => option(`Alt. ${index + 1}`, other)),
  ];
}

function showNoWall({ at, against, reason }, isUntouched) {
  if (isUntouched && state.planning.amend) {
    commit({ ...state.plan, at, against }, { amend: true });
    showWall();
  }
  if (isUntouched && isEmpty(state.plan)) {
    update({ noWall: { question: fileOf(state.plan), message: reason.message } });
  } else {
    update({ notice: `no wall: ${reason.message}` });
  }
}

/** The search's answer replaces the plan, unless the user has changed that in the meantime. */
function showBest(wall) {
  const { request, before, amend } = state.planning;
  const isUntouched = fileOf(state.plan) === before && !state.draft;
  update({ options: optionsOf(wall, request) });
  if (wall.status === "none") {
    showNoWall(wall, isUntouched);
    update({ planning: null });
  } else if (isUntouched) {
    commit(state.options[0].plan, { amend });
    showWall();
  } else {
    update({ notice: "a wall was found while you were editing; click Best to take it" });
  }
}

/** Do what is left of `state.planning`, which outlasts a reload. The best wall comes first, being quicker. */
export async function continuePlanning() {
  if (!state.planning) return;
  const { request } = state.planning;
  const controller = (running = new AbortController());
  controller.signal.addEventListener("abort", () => update({ planning: null }));
  const step = (text, path) => search(text, path, fileOf(request), controller);
  if (!state.options.length) {
    const first = await step("Step 1 of 2: searching for a wall", "walls");
    if (first) showBest(first.wall);
    if (!first || first.wall.status === "none") return;
  }
  const second = await step("Step 2 of 2: looking for alternatives", "walls?alternatives");
  if (!second) return;
  update({ options: [state.options[0], ...optionsOf(second.wall, request).slice(1)], planning: null });
}

/** Find a wall that keeps the pieces of `request`. With `amend`, showing it is no step of its own to undo. */
function findWall(request, { amend = false } = {}) {
  stopPlanning();
  update({ planning: { request, amend, before: fileOf(state.plan) } });
  continuePlanning();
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
