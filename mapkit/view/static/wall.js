// The wall on the map: its pieces, with their power and creep, and the enemy's side of it.

import { ask, oneAtATime } from "./api.js";
import { byId, svg } from "./dom.js";
import { CLOSE_UP, setLabels, setObstacles } from "./labels.js";
import { TILE, boxOf, emptyPlan, fileOf, labelOf, typeOf } from "./plan.js";
import { building, outline, plug, region, sprite } from "./shapes.js";
import { showsArt, shownPlan, state, update, watch } from "./state.js";
import { currentEnemyGround, currentVerdict } from "./verdict.js";

const OVERVIEW = 0.35; // Below this zoom the enemy's side is most of the view, and is shaded more lightly.

/** The class that gives a piece its colour, on the map and in the build order. */
export function colorOf(list, index) {
  if (list === "plugs") return currentVerdict()?.stranded?.includes(index) ? "bad" : "plug";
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

/** A picture that is there already is moved rather than made again, so that it does not flicker in a drag. */
function drawSprites() {
  const plan = showsArt() && shownPlan();
  const pieces = plan ? [...plan.buildings.filter(({ lifted }) => !lifted), ...plan.plugs] : [];
  const old = [...byId("sprites").children];
  const images = pieces
    .toSorted((one, other) => boxOf(one)[3] - boxOf(other)[3])
    .map(sprite)
    .map((image) => {
      const index = old.findIndex((other) => other.getAttribute("href") === image.getAttribute("href"));
      const [kept] = index < 0 ? [image] : old.splice(index, 1);
      for (const axis of ["x", "y"]) kept.setAttribute(axis, image.getAttribute(axis));
      return kept;
    });
  byId("sprites").replaceChildren(...images);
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
  const { start_tile, race, at, chokes, base_tile } = plan;
  return fileOf({ ...emptyPlan(start_tile, race, null, at), chokes, base_tile, buildings });
}

const fetchCreep = oneAtATime(async () => {
  const [body, { scene }] = [creepQuestion(), state];
  // If the server is in trouble, the verdict says so.
  const found = body && (await ask("creep", { body }).catch(() => null));
  if (state.scene === scene) update({ creep: found?.boxes ?? [] });
});

export function setUpWall() {
  watch(() => [shownPlan(), state.selected, currentVerdict(), state.layers], drawPieces);
  watch(() => [shownPlan(), showsArt()], drawSprites);
  watch(() => [currentEnemyGround(), state.creep, state.layers], drawShading);
  watch(() => [creepQuestion()], fetchCreep);
  watch(
    () => [state.camera.scale < OVERVIEW],
    () => byId("map").classList.toggle("overview", state.camera.scale < OVERVIEW),
  );
}
