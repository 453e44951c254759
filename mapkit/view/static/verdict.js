// Asking the server about the plan on the screen.
//
// An answer is stored with the text of its question. It is given out only while that is still the plan's
// text, which is the one rule that keeps an old verdict from being shown as the current one.

import { ask, oneAtATime } from "./api.js";
import { fileOf, isEmpty } from "./plan.js";
import { shownPlan, state, update, watch } from "./state.js";

function currentQuestion() {
  const plan = state.scene && !state.wantedMoment && shownPlan();
  return plan && !isEmpty(plan) ? fileOf(plan) : null;
}

const ifCurrent = (found) => (found && found.question === currentQuestion() ? found : null);

/** {wall} or {error} for exactly the plan on the screen, or null. */
export const currentVerdict = () => ifCurrent(state.verdict);
export const currentEnemyGround = () => ifCurrent(state.enemy);

/** The fewest plugs that close the wall on the screen, if it does not hold or has more than it needs. */
export function betterPlugs() {
  const { wall, closing } = currentVerdict() ?? {};
  if (!closing) return null;
  return ["open", "illegal"].includes(wall.status) || closing.length < wall.plugs.length ? closing : null;
}

/** Where a trained unit appears. */
function sideOf({ px, trapped, inside }) {
  if (!px) return "nowhere";
  if (trapped) return "trapped";
  return inside ? "inside" : "outside";
}

/** The wall's spawns by building and side. Such units appear within a few pixels of each other. */
export function spawnGroups(wall) {
  const groups = new Map();
  // An open wall has no inside yet.
  for (const spawn of wall.status === "open" ? [] : wall.spawns) {
    const [{ building, type, px }, side] = [spawn, sideOf(spawn)];
    const key = `${building} ${side}`;
    if (!groups.has(key)) groups.set(key, { building, side, px, types: [] });
    groups.get(key).types.push(type);
  }
  return [...groups.values()];
}

async function answer(name, route) {
  const [question, { scene }] = [currentQuestion(), state];
  if (!question || state[name]?.question === question) return;
  const found = await ask(route, { body: question }).catch(({ message }) => ({
    error: message,
  }));
  if (state.scene === scene) update({ [name]: { question, ...found } });
}

const refresh = oneAtATime(async () => {
  await answer("verdict", "check");
  // Asking for the enemy's side would hold up the next verdict, so that waits until the piece is dropped.
  if (currentVerdict()?.wall && !state.draft) await answer("enemy", "enemy");
});

export function retry() {
  update({ verdict: null, enemy: null });
  refresh();
}

export function setUpVerdict() {
  watch(() => [currentQuestion(), !state.draft], refresh);
}
