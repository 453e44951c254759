// The wall on the map: its pieces, with their power and creep, and the enemy's side of it.

import { ask, oneAtATime } from "./api.js";
import { byId, svg } from "./dom.js";
import { CLOSE_UP, setLabels, setObstacles } from "./labels.js";
import { TILE, boxOf, emptyPlan, fileOf, labelOf, typeOf } from "./plan.js";
import { building, outline, plug, region } from "./shapes.js";
import { shownPlan, state, update, watch } from "./state.js";
import { currentEnemyGround, currentVerdict } from "./verdict.js";

const OVERVIEW = 0.35; // Below this zoom the enemy's side is most of the view, and is shaded more lightly.

/** The class that gives a piece its colour, on the map and in the build order. */
export function colorOf(list, index) {
  if (list === "plugs") return "plug";
  const wall = currentVerdict()?.wall;
  if (wall?.faults.some((fault) => fault.building === index)) return "bad";
  return wall?.gate === index ? "gate" : shownPlan().buildings[index].role;
}

export const isSelected = (list, index) => state.selected?.list === list && state.selected.index === index;

function powerField({ type, tile }) {
  const field = outline(state.catalog.power[type], "power");
  return svg("g", { transform: `translate(${tile[0] * TILE} ${tile[1] * TILE})` }, field);
}

function drawPieces() {
  const plan = shownPlan() ?? { buildings: [], plugs: [] };
  const shapes = Object.entries({ buildings: building, plugs: plug }).flatMap(([list, draw]) =>
    plan[list].map((piece, index) => {
      const shape = draw(piece, colorOf(list, index), index);
      shape.classList.toggle("selected", isSelected(list, index));
      shape.classList.toggle("faded", Boolean(piece.lifted));
      Object.assign(shape.dataset, { list, index, type: piece.type });
      return shape;
    }),
  );
  // The selected piece goes last, so that it stays in sight when it is dragged over another.
  const selected = shapes.filter((shape) => shape.classList.contains("selected"));
  byId("pieces").replaceChildren(...shapes, ...selected);
  const pylons = plan.buildings.filter(({ type }) => state.layers.power && type in state.catalog.power);
  byId("power").replaceChildren(...pylons.map(powerField));
  const label = (piece) => ({
    box: boxOf(piece),
    text: labelOf(piece.type),
    classes: "plug",
    scale: CLOSE_UP,
  });
  setObstacles("pieces", [...plan.buildings, ...plan.plugs]);
  setLabels("pieces", plan.plugs.map(label));
}

function drawShading() {
  const { layers, creep } = state;
  const enemy = (layers.enemy && currentEnemyGround()?.boxes) || [];
  byId("shading").replaceChildren(region(enemy, "enemy"), region(layers.power ? creep : [], "creep"));
}

/** Only the zerg's buildings spread creep, so moving any other asks nothing new. */
function creepQuestion() {
  const plan = state.scene && shownPlan();
  if (!plan) return null;
  const buildings = plan.buildings.some((piece) => typeOf(piece).race === "zerg") ? plan.buildings : [];
  return fileOf({ ...emptyPlan(plan.start_tile, plan.race, null, plan.at), chokes: plan.chokes, buildings });
}

const fetchCreep = oneAtATime(async () => {
  const [body, { scene, number }] = [creepQuestion(), state];
  // If the server is in trouble, the verdict says so.
  const found = body && (await ask(`maps/${number}/creep`, { body }).catch(() => null));
  if (state.scene === scene) update({ creep: found?.boxes ?? [] });
});

export function setUpWall() {
  watch(() => [shownPlan(), state.selected, currentVerdict(), state.layers], drawPieces);
  watch(() => [currentEnemyGround(), state.creep, state.layers], drawShading);
  watch(() => [creepQuestion()], fetchCreep);
  watch(
    () => [state.camera.scale < OVERVIEW],
    () => byId("map").classList.toggle("overview", state.camera.scale < OVERVIEW),
  );
}
