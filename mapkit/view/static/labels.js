// Text beside things on the map. It keeps its size at any zoom, and steps aside for other text and for pieces.

import { toScreen, viewSize } from "./camera.js";
import { byId, svg } from "./dom.js";
import { boxOf } from "./plan.js";
import { shownPlan, state, watch } from "./state.js";

const HEIGHT = 18;
const PADDING = 5;
const MARGIN = 3;
// Earlier groups get the better places.
const groups = { marks: [], pieces: [], scenery: [] };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

/** Each label is {box, text, classes}, with optionally the least `scale` at which it shows, or `centered`. */
export function setLabels(group, labels) {
  groups[group] = labels;
  drawLabels();
}

const onScreen = (box) => [...toScreen(box.slice(0, 2)), ...toScreen(box.slice(2))];

function sharedArea(one, other) {
  const across = Math.min(one[2], other[2]) - Math.max(one[0], other[0]);
  const down = Math.min(one[3], other[3]) - Math.max(one[1], other[1]);
  return Math.max(across, 0) * Math.max(down, 0);
}

function placesBeside([left, top, right, bottom], width, centered) {
  const xs = [(left + right - width) / 2, right + MARGIN, left - MARGIN - width];
  const ys = [(top + bottom - HEIGHT) / 2, top - MARGIN - HEIGHT, bottom + MARGIN];
  const pairs = [[0, 0], [1, 0], [2, 0], [0, 1], [0, 2], [1, 1], [2, 1], [1, 2], [2, 2]].slice(centered ? 0 : 1);
  return pairs.map(([column, row]) => [xs[column], ys[row], xs[column] + width, ys[row] + HEIGHT]);
}

function drawLabels() {
  const view = [0, 0, ...viewSize()];
  const plan = shownPlan();
  const pieces = plan ? [...plan.buildings, ...plan.plugs].map((piece) => onScreen(boxOf(piece))) : [];
  const taken = [];
  const covered = (place, boxes) => boxes.reduce((sum, box) => sum + sharedArea(place, box), 0);
  const cost = (place) => 10 * covered(place, taken) + covered(place, pieces) - 10 * sharedArea(place, view);
  const drawn = [];
  for (const { box, text, classes, scale = 0, centered = false } of Object.values(groups).flat()) {
    const anchor = onScreen(box);
    if (state.camera.scale < scale || !sharedArea(anchor, view)) continue;
    const width = ruler.measureText(text).width + 2 * PADDING;
    // Rounding keeps the earlier of two places that are equally good.
    const place = placesBeside(anchor, width, centered).reduce((best, next) =>
      Math.round(cost(next) - cost(best)) < 0 ? next : best,
    );
    taken.push(place);
    const [x, y] = place.map(Math.round);
    const backing = svg("rect", { x, y, width, height: HEIGHT, rx: 4 });
    drawn.push(svg("g", { class: classes }, backing, svg("text", { x: x + PADDING, y: y + HEIGHT / 2 }, text)));
  }
  byId("labels").replaceChildren(...drawn);
}

export function setUpLabels() {
  watch(() => [state.camera], drawLabels);
}
