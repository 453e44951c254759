// Everything that the page knows, the undo history, and what is kept over a reload.

const MOST_UNDOS = 100;

/** What is known about one map. Values are replaced and never changed, so that `watch` can compare them. */
const blank = {
  scene: null, // The server's description of the map.
  plan: null, // The wall being edited; see plan.js.
  draft: null, // The plan as it would be if the piece under the pointer were dropped now.
  selected: null, // {list: "buildings" or "plugs", index}
  past: [],
  future: [],
  options: [], // Walls a click away, each {label, plan}.
  planning: null, // The search for a wall that has not ended yet; see planner.js.
  noWall: null, // {question, message}: why the search found nothing for that plan.
  verdict: null, // {question, wall} or {question, error}
  enemy: null, // {question, boxes}: the ground that the unit to keep out can reach.
  creep: [],
  camera: null, // {x, y, scale}: the map's pixel at the centre, and screen pixels per map pixel.
  features: null,
  layout: null,
  crowd: null, // {seconds, players}: everybody's buildings at one time of a replay.
  wantedMoment: null, // Where the replay's controls stand while that moment is being fetched.
  notice: null,
};
const KEPT = ["plan", "past", "future", "options", "planning", "noWall", "camera", "layers"];

export const state = {
  ...blank,
  catalog: null,
  number: 0,
  layers: {
    bases: true,
    chokes: true,
    features: false,
    buildable: false,
    layout: false,
    power: true,
    enemy: true,
  },
  searches: [], // Each {text, began, controller}.
};

const watchers = [];

/** Call `react` whenever a map is open and one of the values that `read` lists has changed. */
export function watch(read, react) {
  watchers.push({ read, react, seen: null });
}

export function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) {
    if (!state.scene) return;
    const values = [state.scene, ...watcher.read()];
    if (watcher.seen?.every((value, index) => value === values[index])) continue;
    watcher.seen = values;
    watcher.react();
  }
}

export const shownPlan = () => state.draft ?? state.plan;

/** Make `plan` the current one, as a step that can be undone. With `amend` it joins the step before. */
export function commit(plan, { amend = false, ...changes } = {}) {
  if (JSON.stringify(plan) === JSON.stringify(state.plan)) return update({ draft: null, ...changes });
  const past = amend ? state.past : [...state.past, state.plan].slice(-MOST_UNDOS);
  return update({ plan, past, future: [], draft: null, selected: null, notice: null, ...changes });
}

const settled = { draft: null, selected: null, notice: null, wantedMoment: null };

export function stepBack() {
  const { plan, past, future } = state;
  if (past.length)
    update({ plan: past.at(-1), past: past.slice(0, -1), future: [...future, plan], ...settled });
}

export function stepForward() {
  const { plan, past, future } = state;
  if (future.length)
    update({ plan: future.at(-1), past: [...past, plan], future: future.slice(0, -1), ...settled });
}

/** The game saves every game as LastReplay.rep, so the map and the file's name do not tell two replays apart. */
const storageKey = ({ mapkit, map, replay }) =>
  JSON.stringify([mapkit, map.chk_hash, map.file, replay, state.catalog.cleared]);

export function remember() {
  if (!state.scene) return;
  const text = JSON.stringify(Object.fromEntries(KEPT.map((name) => [name, state[name]])));
  try {
    // A tab's own copy keeps two tabs apart. The shared one outlasts the tab.
    sessionStorage.setItem(storageKey(state.scene), text);
    localStorage.setItem(storageKey(state.scene), text);
  } catch {
    update({ notice: "this browser has no room to keep your edits; save them before you close the page" });
  }
}

/** What `remember` kept for this map, or null. */
export function recall(scene) {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey(scene)) ?? localStorage.getItem(storageKey(scene)));
  } catch {
    return null;
  }
}

export function closeMap() {
  for (const search of state.searches) search.controller.abort();
  Object.assign(state, blank);
}

/** Run `task`, and show its failure as a notice. Cancelling is no failure. */
export async function reporting(task) {
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") update({ notice: error.message });
  }
}
