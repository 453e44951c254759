// A replay's players, their reviews, and the time.
//
// A plan from a replay has `moment`: {slot, seconds, played, removed}. `played` is what the player had at that
// time, so the user's edits are the difference from it, and they are kept when the time changes.

import { ask, oneAtATime } from "./api.js";
import { showWall } from "./camera.js";
import { byId, html, setChoices } from "./dom.js";
import { commit, openWalls } from "./history.js";
import { edited, emptyPlan, fileOf, piecesOf, planOf } from "./plan.js";
import { stopPlanning } from "./planner.js";
import { search } from "./progress.js";
import { state, update, watch } from "./state.js";
import { switchTo } from "./walls.js";
import { sentence } from "./words.js";

const USUAL_SECONDS = 300;
let slidTo = null; // The work as the slider left it. Sliding on from there is no further step to undo.

const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
const siteOf = ({ type, tile }) => `${type} ${tile}`;
const without = (these, those) =>
  these.filter((one) => !those.some((other) => siteOf(one) === siteOf(other)));

export const playersWithStarts = () =>
  state.scene.replay?.players.filter(({ start_tile }) => start_tile) ?? [];

export const askForMoment = (plan, seconds) =>
  ask(`moment/${plan.moment.slot}/${seconds}`, { body: fileOf({ ...plan, buildings: [], plugs: [] }) });

function atTime(plan, seconds, played) {
  const { moment, buildings } = plan;
  if (!plan.own) return { ...plan, buildings: played, moment: { slot: moment.slot, seconds, played } };
  const removed = without([...(moment.removed ?? []), ...moment.played], buildings);
  const stay = without(buildings, without(moment.played, played));
  return {
    ...plan,
    buildings: [...stay, ...without(played, [...stay, ...removed])],
    moment: { slot: moment.slot, seconds, played, removed },
  };
}

/** Each answer is shown even if the slider has moved on, so that the wall grows during a drag. */
const fetchMoment = oneAtATime(async () => {
  const { wantedMoment: wanted, scene } = state;
  if (!wanted) return;
  const found = await askForMoment(state.plan, wanted.seconds).catch(({ message }) => ({ error: message }));
  if (state.wantedMoment?.visit !== wanted.visit || state.scene !== scene) return;
  const wantedMoment = state.wantedMoment === wanted ? null : state.wantedMoment;
  if (found.error) {
    update({ wantedMoment, notice: found.error });
    return;
  }
  commit(atTime(state.plan, wanted.seconds, piecesOf(found.buildings)), {
    amend: state.work === slidTo,
    future: state.future,
    crowd: { seconds: wanted.seconds, players: found.players },
    wantedMoment,
  });
  slidTo = state.work;
  if (wanted.travel) showWall();
});

function showTime(seconds, travel = false) {
  // An answer counts for the wall that it was asked about, and not for one that has been opened since.
  const visit = (!travel && state.wantedMoment?.visit) || Symbol();
  update({ wantedMoment: { seconds, travel, visit }, draft: null, options: [] });
  stopPlanning();
  fetchMoment();
}

/** Open what a player had at the place of `plan`, as one step to undo. */
export function showAsPlayed(plan, slot, seconds, how) {
  openWalls([{ ...plan, buildings: [], plugs: [], own: false, moment: { slot, seconds, played: [] } }], how);
  slidTo = state.work;
  showTime(seconds, true);
}

/** The reviewed wall, without the plugs that the review added. */
function reviewedPlan(slot) {
  const { review, seconds } = state.reviews?.[slot] ?? {};
  const plan = review?.wall && planOf(review.wall);
  return plan && { ...plan, plugs: [], moment: { slot, seconds, played: plan.buildings } };
}

function placeWithoutReview(slot) {
  const { start_tile, race, vs } = playersWithStarts().find((player) => player.slot === slot);
  return emptyPlan(start_tile, race, vs, "main");
}

function showReview(slot, how) {
  const plan = reviewedPlan(slot);
  if (!plan) {
    showAsPlayed(placeWithoutReview(slot), slot, Math.min(USUAL_SECONDS, state.scene.replay.seconds), how);
    return;
  }
  openWalls([plan], how);
  stopPlanning();
  showWall();
}

/** A fix is a change to the wall as it was played. If the user has edited that, the edited wall is kept too. */
function showFix(slot) {
  openWalls([edited({ ...planOf(state.reviews[slot].review.fix.wall), moment: reviewedPlan(slot).moment })]);
  stopPlanning();
  showWall();
}

function choosePlayer(slot) {
  const own = state.work.walls.findIndex((plan) => plan.own && plan.moment?.slot === slot);
  if (own < 0) showReview(slot);
  else switchTo(own);
}

/** Fetch the reviews. With `open`, show the first that has a wall, unless the user has begun something else. */
export async function fetchReviews(open) {
  const { work, scene } = state;
  const reviews = await search("Reviewing the walls", "reviews");
  if (state.scene !== scene) return;
  update({ reviews });
  const players = playersWithStarts().toSorted((one, other) => one.computer - other.computer);
  const { slot } = players.find((player) => reviewedPlan(player.slot)) ?? players[0];
  if (open && state.work === work) showReview(slot, { amend: true });
}

function drawControls() {
  const players = playersWithStarts();
  byId("replay").hidden = !players.length;
  const choices = players.map(({ slot, name, race, computer }) => [
    slot,
    `${name || `Slot ${slot}`} (${race}${computer ? ", computer" : ""})`,
  ]);
  setChoices(byId("player"), choices, choices[0]?.[0]);
  byId("time").max = state.scene.replay?.seconds ?? 0;
}

function drawMoment() {
  const { plan, wantedMoment, scene } = state;
  const moment = plan?.moment;
  const seconds = wantedMoment?.seconds ?? moment?.seconds;
  byId("player").value = moment?.slot ?? "";
  if (moment) byId("time").value = seconds;
  const time = moment && `${clock(seconds)} of ${clock(scene.replay.seconds)}`;
  byId("clock").textContent = time ? `${time}${plan.own ? ", edited" : ""}` : "not from the game";
}

function drawReview() {
  const slot = state.plan?.moment?.slot;
  const found = state.reviews?.[slot];
  byId("review").hidden = !found;
  if (!found) return;
  const { wall, fix } = found.review ?? {};
  const button = (text, click) => html("button", { click, "data-focus": text }, text);
  byId("review").replaceChildren(
    html("h2", {}, "Review of the game"),
    html("p", {}, sentence(found.sentence)),
    html(
      "div",
      { class: "chips" },
      fix && button(`Fix: ${fix.description}`, () => showFix(slot)),
      wall && button("As played", () => showReview(slot)),
    ),
  );
}

export function setUpReplay() {
  byId("player").addEventListener("change", ({ target }) => choosePlayer(Number(target.value)));
  byId("time").addEventListener("input", ({ target }) => {
    const [seconds, [{ slot }]] = [Number(target.value), playersWithStarts()];
    if (state.plan.moment) showTime(seconds);
    else showAsPlayed(reviewedPlan(slot) ?? placeWithoutReview(slot), slot, seconds);
  });
  watch(() => [], drawControls);
  watch(() => [state.wantedMoment, state.plan], drawMoment);
  watch(() => [state.reviews, state.plan?.moment?.slot], drawReview);
}
