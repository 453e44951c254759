// Everything that the page knows. history.js changes the user's work, and storage.js keeps it over a reload.

import { keepingFocus } from "./dom.js";

/** What is known about one map. Values are replaced and never changed, so that `watch` can compare them. */
const blank = {
  scene: null, // The server's description of the map.
  work: null, // {walls, index}; see history.js.
  plan: null, // The one of those walls that is shown; see plan.js.
  draft: null, // The plan as it would be if the piece under the pointer were dropped now.
  selected: null, // {list: "buildings" or "plugs", index}
  past: [],
  future: [],
  options: [], // Walls a click away, each {label, plan}.
  planning: null, // The search for a wall that has not ended yet; see planner.js.
  verdict: null, // {question, wall, closing, stranded} or {question, error}
  enemy: null, // {question, boxes}: the ground that the unit to keep out can reach.
  creep: [],
  camera: null, // {x, y, scale}: the map's pixel at the centre, and screen pixels per map pixel.
  features: null,
  layout: null,
  reviews: null, // By slot: {review, sentence, seconds}.
  crowd: null, // {seconds, players}: everybody's buildings at one time of a replay.
  wantedMoment: null, // Where the replay's controls stand while that moment is being fetched.
  notice: null,
};

export const state = {
  ...blank,
  catalog: null,
  number: 0,
  layers: {
    art: true,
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
  keepingFocus(() => {
    for (const watcher of watchers) {
      if (!state.scene) return;
      const values = [state.scene, ...watcher.read()];
      if (watcher.seen?.every((value, index) => value === values[index])) continue;
      watcher.seen = values;
      watcher.react();
    }
  });
}

export const shownPlan = () => state.draft ?? state.plan;
export const showsArt = () => state.layers.art && !state.scene.no_art;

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
