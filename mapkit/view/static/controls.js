// The choices that say which wall is wanted, the pieces to add, and undo.

import { byId, html, setChoices } from "./dom.js";
import { redo, startPlacing, undo } from "./edits.js";
import { edited, emptyPlan, labelOf } from "./plan.js";
import { planFrom, stopPlanning } from "./planner.js";
import { showMoment } from "./replay.js";
import { commit, state, watch } from "./state.js";
import { capitalized } from "./words.js";

const QUICK_BUILDINGS = 6;

const named = (types) => types.map((type) => [type, labelOf(type)]);

function drawChoices() {
  const { plan, scene, catalog } = state;
  const races = Object.keys(catalog.buildings).map((race) => [race, capitalized(race)]);
  const places = [
    ["main", "Main"],
    ["front", "Front"],
  ];
  if (plan.at === "choke") places.push(["choke", `Choke ${plan.chokes.join(", ")}`]);
  const unchosen = (value) => (value ? [] : [["", "As players do"]]);
  const walkers = named([...new Set([...catalog.walkers, plan.against ?? []].flat())]);
  setChoices(
    byId("start"),
    scene.starts.map(({ tile, label }) => [`${tile}`, label]),
    `${plan.start_tile}`,
  );
  setChoices(byId("race"), races, plan.race);
  setChoices(byId("vs"), [["", "Any"], ...races], plan.vs ?? "");
  setChoices(byId("at"), [...unchosen(plan.at), ...places], plan.at ?? "");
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

function choosePlace(at) {
  const { start_tile, race, vs, moment } = state.plan;
  if (moment) showMoment({ ...moment, at }, { travel: true });
  else planFrom(emptyPlan(start_tile, race, vs, at));
}

export function setUpControls() {
  const onChoice = (id, act) =>
    byId(id).addEventListener("change", ({ target }) => act(target.value, state.plan));
  onChoice("start", (tile, { race, vs, at }) =>
    planFrom(emptyPlan(tile.split(",").map(Number), race, vs, at === "choke" ? null : at)),
  );
  onChoice("race", (race, { start_tile, vs }) => planFrom(emptyPlan(start_tile, race, vs)));
  onChoice("vs", (vs, { start_tile, race }) => planFrom(emptyPlan(start_tile, race, vs || null)));
  onChoice("at", choosePlace);
  onChoice("against", (against, plan) => {
    stopPlanning();
    commit(edited(plan, { against }));
  });
  for (const id of ["more-buildings", "more-plugs"]) {
    onChoice(id, (type) => {
      byId(id).value = "";
      startPlacing(type);
    });
  }
  byId("undo").addEventListener("click", undo);
  byId("redo").addEventListener("click", redo);
  const chosen = ({ start_tile, race, vs, at, against } = {}) => [`${start_tile}`, race, vs, at, against];
  watch(
    () => chosen(state.plan ?? {}),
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
