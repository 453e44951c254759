// The changes that a user can make to the plan, whether by pointer, key or button.

import { keepInView, showWall } from "./camera.js";
import { byId } from "./dom.js";
import { commit, stepBack, stepForward } from "./history.js";
import { boxOf, edited, moved, pieceAt, typeOf } from "./plan.js";
import { stopPlanning } from "./planner.js";
import { shownPlan, state, update } from "./state.js";
import { currentVerdict } from "./verdict.js";

export const pieceOf = (plan, { list, index }) => plan[list][index];

/** Whether a new piece is following the pointer, as against an old one being dragged. */
export function isPlacing() {
  const { draft, plan, selected } = state;
  return Boolean(draft && selected && draft[selected.list].length > plan[selected.list].length);
}

/** Take a step to another wall or another version of this one, and follow it with the view. */
export function travel(step) {
  const place = () => `${state.plan.start_tile} ${state.plan.at} ${state.plan.base_tile}`;
  const [before, { work }] = [place(), state];
  step();
  if (state.work !== work) stopPlanning();
  if (place() === before) return;
  update({ selected: null });
  showWall();
}

export const undo = () => travel(stepBack);
export const redo = () => travel(stepForward);

export function select(selected) {
  update({ selected, draft: null });
  byId("map").focus({ preventScroll: true });
}

export function selectNext() {
  const all = ["buildings", "plugs"].flatMap((list) => state.plan[list].map((_, index) => ({ list, index })));
  const now = all.findIndex(
    ({ list, index }) => list === state.selected?.list && index === state.selected.index,
  );
  select(all[(now + 1) % all.length] ?? null);
  if (state.selected) keepInView(boxOf(pieceOf(state.plan, state.selected)));
}

function replaced(plan, { list, index }, piece) {
  return edited(plan, { [list]: plan[list].with(index, piece) });
}

/** Show the selected piece somewhere else, without making that a step to undo yet. */
export function preview(piece) {
  if (JSON.stringify(piece) === JSON.stringify(pieceOf(shownPlan(), state.selected))) return;
  update({ draft: replaced(shownPlan(), state.selected, piece) });
}

export function drop() {
  const { draft, plan, selected } = state;
  if (!draft) return;
  const unmoved = JSON.stringify(draft[selected.list]) === JSON.stringify(plan[selected.list]);
  commit(unmoved ? plan : draft, { selected });
}

export function nudge(step) {
  const { plan, selected } = state;
  const piece = moved(pieceOf(shownPlan(), selected), step);
  if (state.draft) preview(piece);
  else if (JSON.stringify(piece) !== JSON.stringify(pieceOf(plan, selected)))
    commit(replaced(plan, selected, piece), { selected });
  keepInView(boxOf(piece));
}

/** Lift the selected building, or land it where it was. */
export function toggleLift() {
  const { plan, selected, draft } = state;
  const piece = pieceOf(shownPlan(), selected);
  if (draft || !typeOf(piece).lifts) return;
  commit(replaced(plan, selected, { ...piece, lifted: !piece.lifted || undefined }), { selected });
}

/** A pylon or a source of creep goes before the first building that lacks one, and anything else last. */
function turnOf(building) {
  const faults = typeOf(building).is_source ? currentVerdict()?.wall?.faults : [];
  return faults?.find(({ code }) => code === "no_power" || code === "no_creep")?.building;
}

/** Put a new piece in the middle of the view, from where it follows the pointer or the arrow keys. */
export function startPlacing(type) {
  select(null);
  const piece = pieceAt(type, [state.camera.x, state.camera.y]);
  const list = piece.tile ? "buildings" : "plugs";
  const index = turnOf(piece) ?? state.plan[list].length;
  const draft = edited(state.plan, { [list]: state.plan[list].toSpliced(index, 0, piece) });
  update({ draft, selected: { list, index } });
}

export function add(building) {
  const { buildings } = state.plan;
  const selected = { list: "buildings", index: buildings.length };
  commit(edited(state.plan, { buildings: [...buildings, building] }), { selected });
}

export function remove({ list, index }) {
  if (isPlacing()) select(null);
  else commit(edited(state.plan, { [list]: state.plan[list].toSpliced(index, 1) }));
}

/** Build one step earlier (-1) or later (1). */
export function reorder({ list, index }, step) {
  const pieces = state.plan[list];
  if (state.draft || !pieces[index + step]) return;
  const swapped = pieces.with(index, pieces[index + step]).with(index + step, pieces[index]);
  commit(edited(state.plan, { [list]: swapped }), { selected: { list, index: index + step } });
}
