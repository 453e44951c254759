// Which part of the map is shown.

import { byId } from "./dom.js";
import { TILE, boxOf } from "./plan.js";
import { state, update, watch } from "./state.js";

const MOST_SCALE = 6;
const MARGIN = 40;
const map = byId("map");

export const viewSize = () => [map.clientWidth, map.clientHeight];
const mapSize = () => state.scene.map.size_tiles.map((tiles) => tiles * TILE);

export function toScreen([x, y]) {
  const [{ camera }, [width, height]] = [state, viewSize()];
  return [(x - camera.x) * camera.scale + width / 2, (y - camera.y) * camera.scale + height / 2];
}

export function toMap([x, y]) {
  const [{ camera }, [width, height]] = [state, viewSize()];
  return [(x - width / 2) / camera.scale + camera.x, (y - height / 2) / camera.scale + camera.y];
}

export function screenPoint(event) {
  const { left, top } = map.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function scaleToFit(width, height) {
  const [across, down] = viewSize();
  return Math.max(Math.min(across / width, down / height), 0.01);
}

const allowedScale = (scale) => Math.min(Math.max(scale, 0.8 * scaleToFit(...mapSize())), MOST_SCALE);

function lookAt(x, y, scale) {
  const [width, height] = mapSize();
  const within = (value, most) => Math.min(Math.max(value, 0), most);
  update({ camera: { x: within(x, width), y: within(y, height), scale: allowedScale(scale) } });
}

/** Slide the view by so many screen pixels. */
export function pan(dx, dy) {
  const { x, y, scale } = state.camera;
  lookAt(x + dx / scale, y + dy / scale, scale);
}

/** Slide the view as little as it takes to show a box, with a margin round it. */
export function keepInView(box) {
  const [first, last, size] = [toScreen(box.slice(0, 2)), toScreen(box.slice(2)), viewSize()];
  const beyond = (axis) => Math.min(first[axis] - MARGIN, 0) + Math.max(last[axis] + MARGIN - size[axis], 0);
  if (beyond(0) || beyond(1)) pan(beyond(0), beyond(1));
}

/** Zoom, keeping the map still under the screen point `anchor`. */
export function zoom(factor, anchor = viewSize().map((side) => side / 2)) {
  const [[fixedX, fixedY], { x, y, scale }] = [toMap(anchor), state.camera];
  const change = allowedScale(scale * factor) / scale;
  lookAt(fixedX + (x - fixedX) / change, fixedY + (y - fixedY) / change, scale * change);
}

export function showMap() {
  const [width, height] = mapSize();
  lookAt(width / 2, height / 2, 0.97 * scaleToFit(width, height));
}

/** The nearest centre for the view along one axis at which it shows nothing beyond the map. */
function keptOnMap(center, axis, scale) {
  const [half, length] = [viewSize()[axis] / scale / 2, mapSize()[axis]];
  return 2 * half > length ? length / 2 : Math.min(Math.max(center, half), length - half);
}

/** Show the plan's pieces, or else the chokes that it should close, or else the whole map. */
export function showWall() {
  const { plan, scene } = state;
  if (!plan) return showMap();
  const start = scene.starts.find(({ tile }) => `${tile}` === `${plan.start_tile}`);
  const chokes = plan.chokes ?? start.chokes[plan.at ?? "main"] ?? [];
  let boxes = [...plan.buildings, ...plan.plugs].map(boxOf);
  if (!boxes.length) boxes = chokes.map((id) => scene.chokes[id].ends_px.flat());
  const base = scene.bases.find(({ tile }) => `${tile}` === `${plan.base_tile}`);
  if (base) boxes.push(base.box);
  if (!boxes.length) return showMap();
  const xs = boxes.flatMap(([left, , right]) => [left, right]);
  const ys = boxes.flatMap(([, top, , bottom]) => [top, bottom]);
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  const side = (values) => Math.max(Math.max(...values) - Math.min(...values) + 6 * TILE, 18 * TILE);
  const scale = scaleToFit(side(xs), side(ys));
  return lookAt(keptOnMap(middle(xs), 0, scale), keptOnMap(middle(ys), 1, scale), scale);
}

export function setUpCamera() {
  watch(
    () => [state.camera],
    () =>
      byId("world").setAttribute("transform", `translate(${toScreen([0, 0])}) scale(${state.camera.scale})`),
  );
  new ResizeObserver(() => state.scene && pan(0, 0)).observe(byId("stage"));
  const onWheel = (event) => {
    event.preventDefault();
    // Some browsers count a wheel's turn in lines. A touchpad's pinch arrives as small turns with Ctrl held.
    const turn = event.deltaY * (event.deltaMode ? 33 : 1) * (event.ctrlKey ? 4 : 1);
    if (state.scene) zoom(Math.exp(-turn / 500), screenPoint(event));
  };
  map.addEventListener("wheel", onWheel, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoom(1.4));
  byId("zoom-out").addEventListener("click", () => zoom(1 / 1.4));
  byId("show-wall").addEventListener("click", showWall);
  byId("show-map").addEventListener("click", showMap);
}
