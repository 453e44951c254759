// Choosing a replay's player and time.

import { ask, oneAtATime } from "./api.js";
import { showWall } from "./camera.js";
import { byId, setChoices } from "./dom.js";
import { isAsPlayed, planOf } from "./plan.js";
import { stopPlanning } from "./planner.js";
import { commit, state, update, watch } from "./state.js";

const FIRST_SECONDS = 300;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
export const momentPath = ({ slot, seconds, at }) =>
  `maps/${state.number}/moment/${slot}/${seconds}${at ? `/${at}` : ""}`;

export const playersWithStarts = () =>
  state.scene.replay?.players.filter(({ start_tile }) => start_tile) ?? [];

/** Each answer is shown even if the slider has moved on, so that the wall grows during a drag. */
const fetchMoment = oneAtATime(async () => {
  const { wantedMoment: wanted, scene } = state;
  if (!wanted) return;
  const found = await ask(momentPath(wanted)).catch(({ message }) => ({ error: message }));
  if (!state.wantedMoment || state.scene !== scene) return;
  const isLatest = state.wantedMoment === wanted;
  if (found.error) {
    if (isLatest) update({ wantedMoment: null, notice: found.error });
    return;
  }
  const { slot, seconds } = wanted;
  // Sliding through the game is one step to undo, but an edited moment must not be lost to it.
  const amend = isAsPlayed(state.plan) && state.plan.moment.slot === slot;
  // The unit that the user has chosen to keep out stays chosen while the slider moves.
  const against = (!wanted.travel && state.plan.against) || found.wall.against;
  commit(planOf({ ...found.wall, against }, { slot, seconds, edited: false }), {
    amend,
    crowd: { seconds, players: found.players },
    wantedMoment: isLatest ? null : state.wantedMoment,
  });
  if (wanted.travel) showWall();
});

/** Show a player's wall at a time. Without `at`, the server picks the place. `travel` moves the view there. */
export function showMoment({ slot, seconds, at }, { travel = false } = {}) {
  stopPlanning();
  update({ wantedMoment: { slot, seconds, at, travel }, draft: null });
  fetchMoment();
}

/** Open the replay at the wall of a player who is likely to have one. */
export function showFirstMoment() {
  const players = playersWithStarts();
  const walling = (race) => players.find((player) => player.race === race);
  const { slot, start_tile, race } = walling("terran") ?? walling("protoss") ?? players[0];
  const seconds = Math.min(FIRST_SECONDS, state.scene.replay.seconds);
  update({ plan: { ...state.plan, start_tile, race, moment: { slot, seconds, edited: false } } });
  showMoment({ slot, seconds }, { travel: true });
}

function drawControls() {
  const players = playersWithStarts();
  byId("replay").hidden = !players.length;
  const choices = players.map(({ slot, name, race }) => [slot, `${name || `Slot ${slot}`} (${race})`]);
  setChoices(byId("player"), choices, choices[0]?.[0]);
  byId("time").max = state.scene.replay?.seconds ?? 0;
}

function drawMoment() {
  const moment = state.wantedMoment ?? state.plan?.moment;
  if (moment) [byId("player").value, byId("time").value] = [moment.slot, moment.seconds];
  const time = moment && `${clock(moment.seconds)} of ${clock(state.scene.replay.seconds)}`;
  byId("clock").textContent = time ? `${time}${moment.edited ? ", edited" : ""}` : "not from the game";
}

export function setUpReplay() {
  const chosen = () => ({ slot: Number(byId("player").value), seconds: Number(byId("time").value) });
  byId("player").addEventListener("change", () => showMoment(chosen(), { travel: true }));
  byId("time").addEventListener("input", () => {
    const { moment, at } = state.plan;
    showMoment({ ...chosen(), at: moment && at !== "choke" ? at : null }, { travel: !moment });
  });
  watch(() => [], drawControls);
  watch(() => [state.wantedMoment, state.plan?.moment], drawMoment);
}
