// The user's work, and the only ways to change it.
//
// The work is {walls, index}: a list of plans, and which of them is shown. Every change to it is one step that
// can be undone. A plan that the user has edited or opened is `own`, and only the user removes such a one.

import { isEmpty } from "./plan.js";
import { state, update } from "./state.js";

const MOST_UNDOS = 100;

export const workOf = (plan) => ({ walls: [plan], index: 0 });

/** Show `work` and its history. The selection stays if there is still such a piece. */
export function restore({ work, past, future }, changes = {}) {
  const [plan, { selected }] = [work.walls[work.index], state];
  const kept = selected && plan[selected.list][selected.index] ? selected : null;
  update({ work, plan, past, future, draft: null, selected: kept, notice: null, ...changes });
}

/** With `amend`, the change joins the step before. Redo is lost, unless `future` says otherwise. */
export function commitWork(work, { amend = false, future = [], ...changes } = {}) {
  if (JSON.stringify(work) === JSON.stringify(state.work)) return update({ draft: null, ...changes });
  const past = amend ? state.past : [...state.past, state.work].slice(-MOST_UNDOS);
  return restore({ work, past, future }, { selected: null, ...changes });
}

/** Change the wall that is shown. */
export function commit(plan, how) {
  const { walls, index } = state.work;
  commitWork({ walls: walls.with(index, plan), index }, how);
}

/** Show the first of some new walls, and keep those that are the user's own. */
export function openWalls(plans, how) {
  const added = new Set(plans.map((plan) => JSON.stringify(plan)));
  const own = state.work.walls.filter(
    (plan) => plan.own && !isEmpty(plan) && !added.has(JSON.stringify(plan)),
  );
  commitWork({ walls: [...own, ...plans], index: own.length }, { wantedMoment: null, ...how });
}

export function stepBack() {
  const { work, past, future } = state;
  if (past.length)
    restore(
      { work: past.at(-1), past: past.slice(0, -1), future: [...future, work] },
      { wantedMoment: null },
    );
}

export function stepForward() {
  const { work, past, future } = state;
  if (future.length)
    restore(
      { work: future.at(-1), past: [...past, work], future: future.slice(0, -1) },
      { wantedMoment: null },
    );
}
