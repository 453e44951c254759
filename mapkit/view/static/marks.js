// What the verdict says, drawn on the map. Each function lists one kind of mark, as {shapes, label}.

import { byId } from "./dom.js";
import { CLOSE_UP, setLabels } from "./labels.js";
import { boxOf, footprintOf, labelOf } from "./plan.js";
import { arrows, boxAround, dot, line, rectangle } from "./shapes.js";
import { state, watch } from "./state.js";
import { betterPlugs, currentVerdict, spawnGroups } from "./verdict.js";
import { counted, spoken } from "./words.js";

const TICK = 4;

const casedLine = (points, classes) => [line(points, "casing"), line(points, classes)];

function faults(wall) {
  return wall.faults.map(({ building, message }) => {
    // The message begins with the building's name and tile, which its place on the map already says.
    const text = spoken(message.split(": ").at(-1));
    return { shapes: [], label: { box: footprintOf(wall.buildings[building]), text, classes: "bad" } };
  });
}

function stranded(wall) {
  return currentVerdict()
    .stranded.map((index) => boxOf(wall.plugs[index]))
    .map((box) => ({ shapes: [], label: { box, text: "cannot stand here", classes: "bad" } }));
}

/** Where the plugs would stand that close the wall. */
function neededPlugs() {
  const plugs = betterPlugs() ?? [];
  return plugs.map((plug, index) => ({
    shapes: [rectangle(boxOf(plug), "needed plug")],
    label: index
      ? null
      : { box: boxOf(plug), text: `needs ${counted(plugs)}`, classes: "plug", scale: CLOSE_UP },
  }));
}

function leak(wall) {
  if (!wall.leak) return [];
  const { type, px, route_px } = wall.leak;
  const box = boxOf({ type, px });
  const shapes = [...casedLine(route_px, "leak"), ...arrows(route_px, "leak")];
  // The plugs that are needed stand just where the enemy would be drawn.
  if (!betterPlugs()) shapes.push(rectangle(box, "body bad"));
  return [{ shapes, label: { box, text: `${labelOf(type)} gets in`, classes: "bad" } }];
}

function openings(wall) {
  return wall.openings.map(({ px, ends_px, width_px }) => ({
    shapes: casedLine(ends_px, "opening"),
    label: { box: boxAround(px, 14), text: `${width_px} px`, classes: "opening", scale: CLOSE_UP },
  }));
}

/** A gap's size: between two corners it has a width and a height. */
function sizeOf(gap) {
  return `${gap.limits === "corner" ? gap.span_px.map((side) => Math.max(side, 0)).join(" × ") : gap.width_px} px`;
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

function tightGaps(wall) {
  const tight = wall.gaps.filter(({ width_px, passes }) => width_px > 0 && !passes.includes(wall.against));
  return tight.map((gap) => ({
    shapes: [gapShape(gap, "tight")],
    label: { box: boxAround(gap.px, 6), text: sizeOf(gap), classes: "tight", scale: CLOSE_UP },
  }));
}

function openChokes(wall) {
  return wall.open_chokes.map((id) => {
    const { ends_px } = state.scene.chokes[id];
    const label = { box: boxAround(ends_px[1], 4), text: "left open", classes: "opening" };
    return { shapes: [line(ends_px, "opening")], label };
  });
}

function spawns(wall) {
  const placed = spawnGroups(wall).filter(({ px }) => px);
  return placed.map(({ types, px, side }) => {
    const [text, classes] = [`${labelOf(types[0])} ${side}`, side === "inside" ? "good" : "bad"];
    return { shapes: [dot(px, classes)], label: { box: boxAround(px, 5), text, classes, scale: CLOSE_UP } };
  });
}

function wayOut(wall) {
  const route = wall.way_out_px;
  return wall.leak ? [] : [{ shapes: [line(route, "good way-out"), ...arrows(route, "good")] }];
}

function drawMarks() {
  const wall = currentVerdict()?.wall;
  const marksOf = (...kinds) => (wall ? kinds.flatMap((kind) => kind(wall)) : []);
  // The plugs stand in the openings and on the way out, so those go under the pieces.
  const under = marksOf(openings, wayOut);
  const over = marksOf(faults, stranded, leak, neededPlugs, tightGaps, openChokes, spawns);
  byId("openings").replaceChildren(...under.flatMap(({ shapes }) => shapes));
  byId("marks").replaceChildren(...over.flatMap(({ shapes }) => shapes));
  setLabels(
    "marks",
    [...under, ...over].flatMap(({ label }) => label ?? []),
  );
}

export function setUpMarks() {
  watch(() => [currentVerdict()], drawMarks);
}
