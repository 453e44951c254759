// The wall on the map: its pieces, and what the verdict says about them.

import { ask, oneAtATime } from "./api.js";
import { byId, svg } from "./dom.js";
import { setLabels, setObstacles } from "./labels.js";
import { TILE, boxOf, emptyPlan, fileOf, footprintOf, labelOf, typeOf } from "./plan.js";
import { arrows, boxAround, building, dot, line, outline, plug, rectangle, region } from "./shapes.js";
import { shownPlan, state, update, watch } from "./state.js";
import { currentEnemyGround, currentVerdict } from "./verdict.js";
import { sideOf, spoken } from "./words.js";

const CLOSE_UP = 0.5; // The least zoom at which there is room for the labels of a wall.
const OVERVIEW = 0.35; // Below this zoom the enemy's side is most of the view, and is shaded more lightly.
const TICK = 4;

/** The class that gives a piece its colour, on the map and in the build order. */
export function colorOf(list, index) {
  if (list === "plugs") return "plug";
  const wall = currentVerdict()?.wall;
  if (wall?.faults.some((fault) => fault.building === index)) return "bad";
  return wall?.gate === index ? "gate" : shownPlan().buildings[index].role;
}

export const isSelected = (list, index) => state.selected?.list === list && state.selected.index === index;

/** A gap's size: between two corners it has a width and a height. */
function sizeOf(gap) {
  return `${gap.limits === "corner" ? gap.span_px.map((side) => Math.max(side, 0)).join(" × ") : gap.width_px} px`;
}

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

/** A dimension line across a slot, or the rectangle between two corners. */
function gapShape({ px: [x, y], width_px, limits, span_px }, classes) {
  if (limits === "corner") {
    const [wide, tall] = span_px.map((side) => Math.max(side, 1));
    const [left, top] = [x - Math.floor(wide / 2), y - Math.floor(tall / 2)];
    return rectangle([left, top, left + wide - 1, top + tall - 1], `corner ${classes}`);
  }
  const half = width_px / 2;
  const points = [
    [-half, -TICK],
    [-half, TICK],
    [-half, 0],
    [half, 0],
    [half, -TICK],
    [half, TICK],
  ];
  return line(
    points.map(([along, off]) => (limits === "width" ? [x + along, y + off] : [x + off, y + along])),
    classes,
  );
}

/** Where units appear, once for each building and side: they appear within a few pixels of each other. */
function spawnPoints(wall) {
  const placed = wall.spawns.filter(({ px }) => px);
  const alike = (one, other) => one.building === other.building && sideOf(one) === sideOf(other);
  return placed.filter((spawn) => placed.find((other) => alike(spawn, other)) === spawn);
}

function drawMarks() {
  const wall = currentVerdict()?.wall;
  const [shapes, labels] = [[], []];
  for (const { building: index, message } of wall?.faults ?? []) {
    // The message begins with the building's name and tile, which its place on the map already says.
    labels.push({
      box: footprintOf(wall.buildings[index]),
      text: spoken(message.split(": ").at(-1)),
      classes: "bad",
    });
  }
  if (wall?.leak) {
    const { type, px, route_px } = wall.leak;
    const box = boxOf({ type, px });
    shapes.push(
      line(route_px, "casing"),
      line(route_px, "leak"),
      ...arrows(route_px, "leak"),
      rectangle(box, "body bad"),
    );
    labels.push({ box, text: `${labelOf(type)} gets in`, classes: "bad" });
  }
  for (const { px, width_px } of wall?.openings ?? []) {
    labels.push({ box: boxAround(px, 14), text: `${width_px} px`, classes: "opening", scale: CLOSE_UP });
  }
  const isTight = ({ width_px, passes }) => width_px > 0 && !passes.includes(wall.against);
  for (const gap of wall?.gaps.filter(isTight) ?? []) {
    shapes.push(gapShape(gap, "tight"));
    labels.push({ box: boxAround(gap.px, 6), text: sizeOf(gap), classes: "tight", scale: CLOSE_UP });
  }
  for (const { ends_px } of wall?.open_chokes.map((id) => state.scene.chokes[id]) ?? []) {
    shapes.push(line(ends_px, "opening"));
    labels.push({ box: boxAround(ends_px[1], 4), text: "left open", classes: "opening" });
  }
  for (const spawn of wall ? spawnPoints(wall) : []) {
    const [{ type, px }, side] = [spawn, sideOf(spawn)];
    const classes = side === "inside" ? "good" : "bad";
    shapes.push(dot(px, classes));
    labels.push({ box: boxAround(px, 5), text: `${labelOf(type)} ${side}`, classes, scale: CLOSE_UP });
  }
  // The plugs stand in the openings, so these go under the pieces.
  const openings = wall?.openings.flatMap(({ ends_px }) => [
    line(ends_px, "casing"),
    line(ends_px, "opening"),
  ]);
  const wayOut = wall?.way_out_px.length && !wall.leak ? wall.way_out_px : [];
  byId("openings").replaceChildren(
    ...(openings ?? []),
    line(wayOut, "good way-out"),
    ...arrows(wayOut, "good"),
  );
  byId("marks").replaceChildren(...shapes);
  setLabels("marks", labels);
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
  watch(() => [currentVerdict()], drawMarks);
  watch(() => [currentEnemyGround(), state.creep, state.layers], drawShading);
  watch(() => [creepQuestion()], fetchCreep);
  watch(
    () => [state.camera.scale < OVERVIEW],
    () => byId("map").classList.toggle("overview", state.camera.scale < OVERVIEW),
  );
}
