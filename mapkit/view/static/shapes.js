// The shapes that the map is drawn with, in the map's pixels. Their colours are classes in map.css.

import { urlOf } from "./api.js";
import { svg } from "./dom.js";
import { boxOf, footprintOf, typeOf } from "./plan.js";
import { state } from "./state.js";

const ARROW_SPACING = 128;
const LARGEST_LETTERS = 14;
const LETTER_WIDTH = 0.66; // As a share of the font's size.

export function rectangle([left, top, right, bottom], classes) {
  return svg("rect", { x: left, y: top, width: right + 1 - left, height: bottom + 1 - top, class: classes });
}

/** Many boxes as one shape, which is no darker where they overlap. */
export function region(boxes, classes) {
  const outlines = boxes.map(
    ([left, top, right, bottom]) => `M${left} ${top}H${right + 1}V${bottom + 1}H${left}z`,
  );
  return svg("path", { d: outlines.join(""), class: classes });
}

/** The edge of a shape that is given as one box for each row, from the top down. */
export function outline(rows, classes) {
  const down = rows.flatMap(([, top, right, bottom]) => [
    [right + 1, top],
    [right + 1, bottom + 1],
  ]);
  const up = rows
    .flatMap(([left, top, , bottom]) => [
      [left, top],
      [left, bottom + 1],
    ])
    .reverse();
  return svg("polygon", { points: [...down, ...up].join(" "), class: classes });
}

/** Arrowheads along a route, to show which way it runs. */
export function arrows(route, classes) {
  const heads = [];
  let next = ARROW_SPACING / 2;
  route.slice(1).forEach(([toX, toY], index) => {
    const [x, y] = route[index];
    const length = Math.hypot(toX - x, toY - y);
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    for (; next < length; next += ARROW_SPACING) {
      const transform = `translate(${x} ${y}) rotate(${degrees}) translate(${next})`;
      heads.push(svg("polygon", { points: "-6,-6 7,0 -6,6", transform, class: `arrow ${classes}` }));
    }
    next -= length;
  });
  return heads;
}

export const line = (points, classes) => svg("polyline", { points: points.join(" "), class: classes });

/** A line of no length with round ends, which stays the same size on the screen at any zoom. */
export const dot = (px, classes) =>
  svg("g", {}, line([px, px], "dot casing"), line([px, px], `dot ${classes}`));

export const boxAround = ([x, y], reach) => [x - reach, y - reach, x + reach, y + reach];

/** The game's picture of a building or a plug. */
export function sprite(piece) {
  const [left, top, right, bottom] = piece.tile ? footprintOf(piece) : [];
  const [x, y] = piece.px ?? [(left + right + 1) / 2, (top + bottom + 1) / 2];
  const side = state.catalog.sprite_px;
  const href = urlOf(`sprite/${piece.type}`);
  return svg("image", { href, x: x - side / 2, y: y - side / 2, width: side, height: side });
}

/** The footprint as an outline and the collision box filled, with its name and, if given, its number. */
export function building(piece, classes, number) {
  const box = boxOf(piece);
  const [left, top, right, bottom] = box;
  const rows = [...(number === undefined ? [] : [`${number}`]), ...typeOf(piece).label.split(" ")];
  const longest = Math.max(...rows.map((row) => row.length));
  const size = Math.min(
    LARGEST_LETTERS,
    (right - left) / longest / LETTER_WIDTH,
    (bottom - top) / rows.length / 1.2,
  );
  const lettering = rows.map((row, index) => {
    const y = (top + bottom + 1) / 2 + (index - (rows.length - 1) / 2) * size * 1.15;
    return svg("text", { x: (left + right + 1) / 2, y, "font-size": size }, row);
  });
  const shapes = [rectangle(footprintOf(piece), "footprint"), rectangle(box, "body")];
  return svg("g", { class: `piece ${classes}` }, shapes, lettering);
}

export function plug(piece, classes) {
  const box = boxOf(piece);
  const handle = box.map((edge, index) => edge + (index < 2 ? -3 : 3));
  return svg("g", { class: `piece ${classes}` }, rectangle(handle, "handle"), rectangle(box, "body"));
}
