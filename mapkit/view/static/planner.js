// Asking mapkit for a wall, and the row of walls to choose from.

import { showWall } from "./camera.js";
import { byId, html } from "./dom.js";
import { commit, openWalls } from "./history.js";
import { fileOf, isEmpty, labelOf, planOf } from "./plan.js";
import { search } from "./progress.js";
import { state, update, watch } from "./state.js";

let running = null;

/** Stop a search whose answer is no longer wanted. The walls on offer go too, unless one of them is shown. */
export function stopPlanning() {
  running?.abort();
  const isShown = state.options.some(({ plan }) => fileOf(plan) === fileOf(state.plan));
  update({ options: isShown ? state.options : [], planning: null });
}

/** Have a running search offer its answer, and leave the wall on the screen as it is. */
export function keepShownWall() {
  if (state.planning) update({ planning: { ...state.planning, before: null } });
}

export const isSearchingForWall = () =>
  !state.options.length && state.searches.some(({ controller }) => controller === running);

function optionsOf(wall, request) {
  const { moment, chosen } = request;
  const own = !isEmpty(request) || Boolean(moment);
  const option = (label, found) => ({ label, plan: { ...planOf(found), moment, chosen, own } });
  if (wall.status === "none") return wall.closest ? [option("Closest wall", wall.closest)] : [];
  return [
    option("Best", wall),
    ...wall.alternatives.map((other, index) => option(`Alt. ${index + 1}`, other)),
  ];
}

function unusedNotice(wall, unused) {
  const names = unused.map((index) => wall.buildings[index]).map((b) => `${labelOf(b.type)} at ${b.tile}`);
  return names.length
    ? `the wall does not use your ${names.join(" or your ")}; it stays where you put it`
    : null;
}

/** The search's answer replaces the plan only if that is still the one that the search was asked for. */
function showBest({ wall, unused }) {
  const { request, before, amend } = state.planning;
  const isUntouched = fileOf(state.plan) === before && !state.draft;
  update({ options: optionsOf(wall, request) });
  if (wall.status === "none" && isUntouched && isEmpty(state.plan)) {
    const { at, against, reason } = wall;
    commit({ ...state.plan, at, against, noWall: reason.message }, { amend: true, future: state.future });
    showWall();
  } else if (wall.status === "none") {
    update({ notice: `no wall was found: ${wall.reason.message}` });
  } else if (isUntouched) {
    commit(state.options[0].plan, { amend, notice: unusedNotice(wall, unused) });
    showWall();
  } else if (fileOf(state.options[0].plan) !== fileOf(state.plan)) {
    update({ notice: "a wall was found while you were editing or saving; click Best to take it" });
  }
}

/** Do what is left of `state.planning`, which outlasts a reload. The best wall comes first, being quicker. */
export async function continuePlanning() {
  const { request } = state.planning;
  const controller = (running = new AbortController());
  const step = (text, path) => search(text, path, fileOf(request), controller);
  let found = { wall: {} };
  if (!state.options.length) {
    found = await step("Step 1 of 2: searching for a wall", "walls");
    if (found) showBest(found);
  }
  if (found && found.wall.status !== "none") {
    found = await step("Step 2 of 2: looking for alternatives", "walls?alternatives");
    if (found) update({ options: [state.options[0], ...optionsOf(found.wall, request).slice(1)] });
  }
  if (running === controller) update({ planning: null });
}

/** Find a wall that keeps the pieces of `request`. With `amend`, showing it is no step of its own to undo. */
function findWall(request, { amend = false } = {}) {
  stopPlanning();
  update({ options: [], planning: { request, amend, before: fileOf(state.plan) }, notice: null });
  continuePlanning();
}

/** Open and plan the wall of `plan`, which has no pieces yet, as one step to undo. */
export function planFrom(plan) {
  openWalls([plan]);
  findWall(plan, { amend: true });
}

function drawOptions() {
  const buttons = state.options.map(({ label, plan }) => {
    const title = [...plan.buildings, ...plan.plugs].map(({ type }) => labelOf(type)).join(", ");
    const click = () => {
      commit(plan);
      showWall();
    };
    const pressed = fileOf(plan) === fileOf(state.plan);
    return html("button", { title, click, "aria-pressed": pressed, "data-focus": label }, label);
  });
  byId("options").replaceChildren(...buttons);
}

export function setUpPlanner() {
  // A reload breaks off the request. That is no failure of the search, which goes on afterwards.
  addEventListener("beforeunload", () => (running = null));
  watch(() => [state.options, state.plan], drawOptions);
  byId("complete").addEventListener("click", () => findWall(state.plan));
  byId("plan").addEventListener("click", () =>
    findWall({ ...state.plan, buildings: [], plugs: [], open_chokes: null }),
  );
}
