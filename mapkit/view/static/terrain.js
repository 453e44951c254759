// The terrain, which the server paints as it does for its pictures: the whole map, and sharp patches of it.

import { artQuery, urlOf } from "./api.js";
import { toMap, viewSize } from "./camera.js";
import { byId, svg } from "./dom.js";
import { TILE } from "./plan.js";
import { showsArt, state, watch } from "./state.js";

const LEAST_PATCH_SCALE = 0.55;
const PATCH_SCALE = 2;
let patches = new Map();

function picture(path, x, y, width, height) {
  const href = urlOf(path + artQuery());
  return svg("image", { href, x, y, width, height, preserveAspectRatio: "none" });
}

function drawPatches() {
  const { scale } = state.camera;
  const side = state.catalog.patch_tiles * TILE;
  const [width, height] = state.scene.map.size_tiles.map((tiles) => tiles * TILE);
  const [[left, top], [right, bottom]] = [toMap([0, 0]), toMap(viewSize())];
  byId("map").classList.toggle("magnified", scale > PATCH_SCALE);
  for (let y = 0; y < height; y += side) {
    for (let x = 0; x < width; x += side) {
      const path = `terrain/${x / side}/${y / side}`;
      const shown =
        scale >= LEAST_PATCH_SCALE && x < right && left < x + side && y < bottom && top < y + side;
      if (shown && !patches.has(path)) {
        patches.set(path, picture(path, x, y, Math.min(side, width - x), Math.min(side, height - y)));
        byId("terrain").append(patches.get(path));
      }
      patches.get(path)?.setAttribute("visibility", shown ? "visible" : "hidden");
    }
  }
}

export function setUpTerrain() {
  watch(
    () => [showsArt()],
    () => {
      byId("map").classList.toggle("art", showsArt());
      patches = new Map();
      const size = state.scene.map.size_tiles.map((tiles) => tiles * TILE);
      byId("terrain").replaceChildren(picture("terrain", 0, 0, ...size));
      for (const [index, side] of ["width", "height"].entries()) byId("grid").setAttribute(side, size[index]);
    },
  );
  watch(() => [state.camera, showsArt()], drawPatches);
}
