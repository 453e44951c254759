// Text beside things on the map. It keeps its size at any zoom, and steps aside for other text and for pieces.

import { toScreen, viewSize } from "./camera.js";
import { byId, svg } from "./dom.js";
import { boxOf } from "./plan.js";
import { state, watch } from "./state.js";

export const CLOSE_UP = 0.5; // The least zoom at which there is room for the labels of a wall.
const HEIGHT = 18;
const PADDING = 5;
const MARGINS = [3, 14];
// So much of a piece, in square pixels of the screen, may be covered before a label looks for another place.
const TOLERANCE = 60;
// Earlier groups get the better places.
const groups = { marks: [], pieces: [], scenery: [] };
const obstacles = { pieces: [], crowd: [], layout: [] };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

/** Each label is {box, text, classes}, with optionally the least `scale` at which it shows,
 * `centered`, or `optional` if it is better left out than laid over another. */
export function setLabels(group, labels) {
  groups[group] = labels;
  drawLabels();
}

/** The buildings and plugs that labels should not cover. */
export function setObstacles(group, pieces) {
  obstacles[group] = pieces.map(boxOf);
  drawLabels();
}

const onScreen = (box) => [...toScreen(box.slice(0, 2)), ...toScreen(box.slice(2))];

function sharedArea(one, other) {
  const across = Math.min(one[2], other[2]) - Math.max(one[0], other[0]);
  const down = Math.min(one[3], other[3]) - Math.max(one[1], other[1]);
  return Math.max(across, 0) * Math.max(down, 0);
}

/** The places to try, best first: right, left, above, below and the corners, and then the same further out. */
function placesBeside([left, top, right, bottom], width, centered) {
  const pairs = [
    [0, 0],
    [1, 0],
    [2, 0],
    [0, 1],
    [0, 2],
    [1, 1],
    [2, 1],
    [1, 2],
    [2, 2],
  ].slice(centered ? 0 : 1);
  return MARGINS.flatMap((margin) => {
    const xs = [(left + right - width) / 2, right + margin, left - margin - width];
    const ys = [(top + bottom - HEIGHT) / 2, top - margin - HEIGHT, bottom + margin];
    return pairs.map(([column, row]) => [xs[column], ys[row], xs[column] + width, ys[row] + HEIGHT]);
  });
}

function drawLabels() {
  const view = [0, 0, ...viewSize()];
  const pieces = Object.values(obstacles)
    .flat()
    .map(onScreen)
    .filter((box) => sharedArea(box, view));
  // No label may hide a small mark, such as a gap or the place where a unit appears.
  const taken = groups.marks
    .map(({ box }) => onScreen(box))
    .filter(([left, , right]) => right - left < 2 * HEIGHT);
  const covered = (place, boxes) => boxes.reduce((sum, box) => sum + sharedArea(place, box), 0);
  const cost = (place) => 10 * covered(place, taken) + covered(place, pieces) - 10 * sharedArea(place, view);
  const drawn = [];
  for (const { box, text, classes, scale = 0, centered = false, optional } of Object.values(groups).flat()) {
    const anchor = onScreen(box);
    if (state.camera.scale < scale || !sharedArea(anchor, view)) continue;
    const width = ruler.measureText(text).width + 2 * PADDING;
    const place = placesBeside(anchor, width, centered).reduce((best, next) =>
      cost(next) < cost(best) - TOLERANCE ? next : best,
    );
    if (optional && covered(place, taken)) continue;
    taken.push(place);
    const [x, y] = place.map(Math.round);
    const backing = svg("rect", { x, y, width, height: HEIGHT, rx: 4 });
    drawn.push(
      svg("g", { class: classes }, backing, svg("text", { x: x + PADDING, y: y + HEIGHT / 2 }, text)),
    );
  }
  byId("labels").replaceChildren(...drawn);
}

export function setUpLabels() {
  watch(() => [state.camera], drawLabels);
}
