// What the browser keeps over a reload.
//
// All tabs on one map share one work and one history: a tab writes them only when it has changed them, and takes
// over what another tab writes. Each tab has its own view.

import { restore } from "./history.js";
import { isEmpty } from "./plan.js";
import { state, update, watch } from "./state.js";

const VIEW = ["camera", "layers", "options", "planning"];
let stored = null; // The work that this tab last read or wrote, and its text.

/** The game saves every game as LastReplay.rep, so the file's name does not tell two replays apart. */
const keyOf = (part, { map, replay }) =>
  JSON.stringify([part, map.chk_hash, map.file, replay?.digest, state.catalog.cleared]);

function read(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function write(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    update({ notice: "this browser has no room to keep your edits; save them before you close the page" });
  }
}

/** Most steps share all but one of their plans, so each plan is written once and named by its number. */
function packed({ work, past, future }) {
  const plans = [...new Set([work, ...past, ...future].flatMap(({ walls }) => walls))];
  const pack = ({ walls, index }) => ({ walls: walls.map((plan) => plans.indexOf(plan)), index });
  return { plans, work: pack(work), past: past.map(pack), future: future.map(pack) };
}

function unpacked({ plans, work, past, future }) {
  const unpack = ({ walls, index }) => ({ walls: walls.map((number) => plans[number]), index });
  return { work: unpack(work), past: past.map(unpack), future: future.map(unpack) };
}

/** What version 0.2 kept: one plan for each step, and the other walls of an opened file among `options`. */
function firstFormat({ map, replay }) {
  const gameOf = (game) => `${game?.frames} ${game?.players.map(({ slot, race }) => [slot, race])}`;
  const isThisMap = (key) => {
    const [version, hash, file, game, cleared] = key.startsWith('["0.') ? JSON.parse(key) : [];
    const isSame = hash === map.chk_hash && file === map.file && cleared === state.catalog.cleared;
    return version && isSame && gameOf(game) === gameOf(replay);
  };
  const [old] = ["sessionStorage", "localStorage"].flatMap((storage) =>
    Object.keys(window[storage])
      .filter(isThisMap)
      .map((key) => read(storage, key)),
  );
  if (!old?.plan) return null;
  const planOf = ({ moment, ...plan }) => ({
    ...plan,
    own: moment ? moment.edited : !isEmpty(plan),
    moment: moment && { ...moment, played: moment.edited ? [] : plan.buildings },
  });
  const step = (...plans) => ({ walls: plans.map(planOf), index: 0 });
  const others = old.options.filter(
    ({ label, plan }) => /^\d/.test(label) && JSON.stringify(plan) !== JSON.stringify(old.plan),
  );
  return {
    work: step(old.plan, ...others.map(({ plan }) => plan)),
    past: old.past.map((plan) => step(plan)),
    future: old.future.map((plan) => step(plan)),
    camera: old.camera,
    layers: old.layers,
  };
}

/** The parts of the state that were kept for this map. */
export function recall(scene) {
  try {
    const kept = read("localStorage", keyOf("work", scene));
    const found = kept ? unpacked(kept) : firstFormat(scene);
    stored = kept && { work: found.work, text: JSON.stringify(kept) };
    const key = keyOf("view", scene);
    const view = { ...found, ...(read("sessionStorage", key) ?? read("localStorage", key)) };
    return { ...view, layers: { ...state.layers, ...view.layers } };
  } catch {
    return {};
  }
}

export function remember() {
  const { scene, work, camera, layers } = state;
  if (!scene) return;
  if (work && work !== stored?.work) {
    const kept = packed(state);
    stored = { work, text: JSON.stringify(kept) };
    write("localStorage", keyOf("work", scene), kept);
  }
  write("sessionStorage", keyOf("view", scene), Object.fromEntries(VIEW.map((name) => [name, state[name]])));
  write("localStorage", keyOf("view", scene), { camera, layers });
}

/** Take over what another tab has done. `show` is given the change to make. */
function catchUp(show) {
  const kept = state.scene && read("localStorage", keyOf("work", state.scene));
  if (!kept || JSON.stringify(kept) === stored?.text || state.work !== stored?.work) return;
  const history = unpacked(kept);
  stored = { work: history.work, text: JSON.stringify(kept) };
  show(() => restore(history, { wantedMoment: null }));
}

export function setUpStorage(show) {
  // Edits are kept at once, in case the browser dies. The view changes too often, and is kept when the page closes.
  watch(
    () => [state.work, state.options, state.planning, state.layers],
    () => queueMicrotask(remember),
  );
  addEventListener("pagehide", remember);
  // A tab that was asleep may have missed the event.
  for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, () => catchUp(show));
}
