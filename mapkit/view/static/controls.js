// The choices that say which wall is wanted, the pieces to add, and undo.

import { byId, html, setChoices } from "./dom.js";
import { redo, startPlacing, undo } from "./edits.js";
import { commit } from "./history.js";
import { clockOf, placeFrom, placeOf, placesFor } from "./places.js";
import { emptyPlan, isAsPlayed, isEmpty, labelOf } from "./plan.js";
import { planFrom, stopPlanning } from "./planner.js";
import { showAsPlayed } from "./replay.js";
import { state, watch } from "./state.js";
import { switchTo } from "./walls.js";
import { capitalized } from "./words.js";

const QUICK_BUILDINGS = 6;

const named = (types) => types.map((type) => [type, labelOf(type)]);

function drawChoices() {
  const { plan, scene, catalog } = state;
  const races = Object.keys(catalog.buildings).map((race) => [race, capitalized(race)]);
  const places = placesFor(plan).map(([value, name]) => [value, capitalized(name)]);
  const unchosen = (value) => (value ? [] : [["", "As players do"]]);
  const walkers = named([...new Set([...catalog.walkers, plan.against ?? []].flat())]);
  setChoices(
    byId("start"),
    scene.starts.map((start) => [`${start.tile}`, `${clockOf(start)} (${start.tile})`]),
    `${plan.start_tile}`,
  );
  setChoices(byId("race"), races, plan.race);
  setChoices(byId("vs"), [["", "Any"], ...races], plan.vs ?? "");
  setChoices(byId("at"), [...unchosen(plan.at), ...places], placeOf(plan));
  setChoices(byId("against"), [...unchosen(plan.against), ...walkers], plan.against ?? "");
}

function drawPalette() {
  const { catalog, plan } = state;
  const buildings = catalog.buildings[plan.race];
  const own = catalog.walkers.filter((type) => catalog.types[type].race === plan.race);
  const button = ([type, label]) => html("button", { click: () => startPlacing(type) }, label);
  byId("palette").replaceChildren(...named(buildings.slice(0, QUICK_BUILDINGS)).map(button));
  setChoices(byId("more-buildings"), [["", "Building…"], ...named(buildings.slice(QUICK_BUILDINGS))]);
  setChoices(byId("more-plugs"), [["", "Plug…"], ...named(own)]);
}

/** A plan without pieces that has `changes`, and whatever else the user has chosen. */
function blankPlan(changes) {
  const { start_tile, race, vs, at, base_tile, against, chosen } = { ...state.plan, ...changes };
  const place = chosen?.at && at !== "choke" ? { at, base_tile } : {};
  return { ...emptyPlan(start_tile, race, vs), ...place, against: chosen?.against ? against : null, chosen };
}

/** Judge the same pieces in another way. */
function judgeWith(changes) {
  commit({ ...state.plan, ...changes, noWall: undefined }, { wantedMoment: null });
  stopPlanning();
}

/** mapkit's own wall is planned again for the new choice. Pieces that a person placed stay. */
function choose(changes) {
  const { plan } = state;
  if (plan.moment || (plan.own && !isEmpty(plan))) judgeWith(changes);
  else planFrom(blankPlan(changes));
}

/** Another start or race needs another wall. The user's own stays in the list, and is shown again on return. */
function chooseOwner(changes) {
  const wanted = blankPlan(changes);
  const own = state.work.walls.findLastIndex(
    (plan) => plan.own && plan.race === wanted.race && `${plan.start_tile}` === `${wanted.start_tile}`,
  );
  if (own < 0) planFrom(wanted);
  else switchTo(own);
}

function choosePlace(value, plan) {
  const changes = { ...placeFrom(value), chosen: { ...plan.chosen, at: true } };
  if (isAsPlayed(plan)) showAsPlayed({ ...plan, ...changes }, plan.moment.slot, plan.moment.seconds);
  else choose(changes);
}

export function setUpControls() {
  const onChoice = (id, act) =>
    byId(id).addEventListener("change", ({ target }) => act(target.value, state.plan));
  onChoice("start", (tile, { at, chosen }) =>
    chooseOwner({
      start_tile: tile.split(",").map(Number),
      chosen: { ...chosen, at: at === "main" || at === "front" },
    }),
  );
  onChoice("race", (race) => chooseOwner({ race }));
  onChoice("vs", (vs, { chosen, against }) =>
    choose({ vs: vs || null, against: chosen?.against ? against : null }),
  );
  onChoice("at", choosePlace);
  onChoice("against", (against, plan) => {
    const act = isEmpty(plan) && !plan.own ? choose : judgeWith;
    act({ against, chosen: { ...plan.chosen, against: true } });
  });
  for (const id of ["more-buildings", "more-plugs"]) {
    onChoice(id, (type) => {
      byId(id).value = "";
      startPlacing(type);
    });
  }
  byId("undo").addEventListener("click", undo);
  byId("redo").addEventListener("click", redo);
  const choices = (plan) => [`${plan.start_tile}`, plan.race, plan.vs, placeOf(plan), plan.against];
  watch(
    () => choices(state.plan ?? {}),
    () => state.plan && drawChoices(),
  );
  watch(
    () => [state.plan?.race],
    () => state.plan && drawPalette(),
  );
  watch(
    () => [state.past, state.future],
    () => {
      byId("undo").disabled = !state.past.length;
      byId("redo").disabled = !state.future.length;
    },
  );
}
