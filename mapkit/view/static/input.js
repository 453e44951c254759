// The pointer and the keyboard.

import { pan, screenPoint, showMap, showWall, toMap, zoom } from "./camera.js";
import { byId } from "./dom.js";
import {
  add,
  drop,
  isPlacing,
  nudge,
  pieceOf,
  preview,
  redo,
  remove,
  reorder,
  select,
  selectNext,
  toggleLift,
  undo,
} from "./edits.js";
import { saveJson } from "./files.js";
import { TILE, moved, pieceAt } from "./plan.js";
import { state, watch } from "./state.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_STEP = 60;
const MOST_CLICK_PX = 4; // A press that moves further on the screen is a drag.
const map = byId("map");
let drag = null; // {piece, plan, from} while a piece is dragged, and {last, pressed, own} while the map is.
let pointer = null;

function showPointer() {
  const px = pointer && toMap(pointer).map(Math.floor);
  const onMap = px?.every((value, axis) => value >= 0 && value < state.scene.map.size_tiles[axis] * TILE);
  const [tile, pixel] = onMap ? [px.map((value) => Math.floor(value / TILE)), px] : ["–", "–"];
  byId("pointer").textContent = `tile ${tile}\npixel ${pixel}`;
}

function onPress(event) {
  if (!state.scene || event.button > 1) return;
  const point = screenPoint(event);
  const { list, index } = (event.button === 0 && event.target.closest("[data-list]")?.dataset) || {};
  if (event.button === 0 && isPlacing()) {
    preview(pieceAt(pieceOf(state.draft, state.selected).type, toMap(point)));
    drop();
    return;
  }
  map.setPointerCapture(event.pointerId);
  if (event.button === 0) select(list ? { list, index: Number(index) } : null);
  drag = list
    ? { piece: pieceOf(state.plan, state.selected), plan: state.plan, from: toMap(point) }
    : {
        last: point,
        pressed: point,
        own: event.button === 0 && event.target.closest("#crowd .own")?.dataset,
      };
}

function onMove(event) {
  if (!state.scene) return;
  pointer = screenPoint(event);
  const px = toMap(pointer);
  if (drag?.last) {
    pan(drag.last[0] - pointer[0], drag.last[1] - pointer[1]);
    drag.last = pointer;
    if (Math.hypot(pointer[0] - drag.pressed[0], pointer[1] - drag.pressed[1]) > MOST_CLICK_PX)
      drag.own = null;
  } else if (drag && state.selected && drag.plan === state.plan) {
    const unit = drag.piece.tile ? TILE : 1;
    preview(
      moved(
        drag.piece,
        px.map((value, axis) => (value - drag.from[axis]) / unit),
      ),
    );
  } else if (isPlacing()) {
    preview(pieceAt(pieceOf(state.draft, state.selected).type, px));
  }
  showPointer();
}

function onRelease({ type }) {
  if (drag?.piece) drop();
  const own = type === "pointerup" && drag?.own;
  if (own) add({ type: own.type, tile: own.tile.split(",").map(Number), role: "wall" });
  drag = null;
}

function onArrow([dx, dy], far) {
  const length = far && state.selected?.list === "plugs" ? 8 : 1;
  if (state.selected) nudge([dx * length, dy * length]);
  else pan(dx * PAN_STEP, dy * PAN_STEP);
}

function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const { selected, plan } = state;
  const letter = key.toLowerCase();
  if ((ctrlKey || metaKey) && !altKey)
    return plan && { z: shiftKey ? redo : undo, y: redo, s: saveJson }[letter];
  // Lists and sliders use plain keys themselves, and Alt with an arrow is the browser's.
  if (target.matches("select, input[type=range]") || (altKey && key in ARROWS)) return null;
  if (key in ARROWS) return () => onArrow(ARROWS[key], shiftKey);
  const removeSelected = selected && (() => remove(selected));
  return {
    "+": () => zoom(1.4),
    "=": () => zoom(1.4),
    "-": () => zoom(1 / 1.4),
    "[": selected && (() => reorder(selected, -1)),
    "]": selected && (() => reorder(selected, 1)),
    backspace: removeSelected,
    delete: removeSelected,
    enter: state.draft && target === map && drop,
    escape: () => select(null),
    l: selected && toggleLift,
    m: showMap,
    n: plan && selectNext,
    w: showWall,
  }[letter];
}

/** A list that was used with the pointer hands the keys back to the map. One used with the keys keeps them. */
function handBackKeys() {
  let usedKeys = false;
  document.addEventListener("keydown", ({ target }) => (usedKeys = target.matches("select")));
  document.addEventListener("pointerdown", () => (usedKeys = false));
  document.addEventListener("change", ({ target }) => {
    if (target.matches("select") && !usedKeys) map.focus({ preventScroll: true });
  });
}

export function setUpInput() {
  handBackKeys();
  map.addEventListener("pointerdown", onPress);
  map.addEventListener("pointermove", onMove);
  map.addEventListener("pointerup", onRelease);
  map.addEventListener("pointercancel", onRelease);
  document.addEventListener("keydown", (event) => {
    const action = state.scene && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  watch(() => [state.camera], showPointer);
  watch(
    () => [isPlacing()],
    () => map.classList.toggle("placing", isPlacing()),
  );
}
