// A plan is a wall as `mapkit check` reads it: start_tile, race, vs, at, chokes, against, buildings and so on.
// Only the page knows `own` (see history.js), `moment` (see replay.js), `noWall`, which says why a search found
// nothing, and `chosen`, which says whether the user chose `at` and `against` or left them to the match-up.

import { state } from "./state.js";

export const TILE = 32;
const PAGE_ONLY = ["own", "moment", "noWall", "chosen"];

export const typeOf = (piece) => state.catalog.types[piece.type];
export const labelOf = (name) => state.catalog.types[name].label;
export const isEmpty = (plan) => plan.buildings.length + plan.plugs.length === 0;
export const isAsPlayed = (plan) => Boolean(plan.moment) && !plan.own;

/** Boxes are [left, top, right, bottom] in pixels, both ends included. */
export function boxOf(piece) {
  const [x, y] = piece.tile ? piece.tile.map((tile) => tile * TILE) : piece.px;
  const [left, top, right, bottom] = typeOf(piece).box;
  return [x + left, y + top, x + right, y + bottom];
}

export function footprintOf(building) {
  const [[x, y], [width, height]] = [building.tile, typeOf(building).size_tiles];
  return [x * TILE, y * TILE, (x + width) * TILE - 1, (y + height) * TILE - 1];
}

export function emptyPlan(start_tile, race, vs = null, at = null) {
  const unset = { base_tile: null, chokes: null, open_chokes: null, against: null };
  return { start_tile, race, vs, at, ...unset, buildings: [], plugs: [], moment: null };
}

export const piecesOf = (buildings) => buildings.map(({ type, tile, role }) => ({ type, tile, role }));

/** The plan of a wall that the server has planned or judged. */
export function planOf(wall) {
  return {
    ...emptyPlan(wall.start_tile, wall.race, wall.vs, wall.at),
    base_tile: wall.at === "base" ? wall.base_tile : null,
    chokes: wall.at === "choke" ? wall.chokes : null,
    open_chokes: wall.open_chokes.length ? wall.open_chokes : null,
    against: wall.against,
    buildings: wall.buildings.map(({ type, tile, role }, index) => ({
      type,
      tile,
      role,
      lifted: wall.lifted.includes(index) || undefined,
    })),
    plugs: wall.plugs.map(({ type, px }) => ({ type, px })),
  };
}

export const edited = (plan, changes = {}) => ({ ...plan, ...changes, own: true, noWall: undefined });

/** One plan or several as the file that `mapkit check` reads. The server is asked about the very same text. */
export function fileOf(plans, indent = 0) {
  const isSaved = ([key, value]) => !PAGE_ONLY.includes(key) && value !== null;
  const walls = [plans].flat().map((plan) => Object.fromEntries(Object.entries(plan).filter(isSaved)));
  const { name, chk_hash } = state.scene.map;
  return JSON.stringify({ map: { name, chk_hash }, walls }, null, indent);
}

/** The piece moved by so many tiles if it is a building, or pixels if it is a plug, and kept on the map. */
export function moved(piece, [dx, dy]) {
  const clamp = (value, most) => Math.max(0, Math.min(Math.round(value), most));
  const [columns, rows] = state.scene.map.size_tiles;
  if (piece.px) {
    return {
      ...piece,
      px: [clamp(piece.px[0] + dx, columns * TILE - 1), clamp(piece.px[1] + dy, rows * TILE - 1)],
    };
  }
  const [width, height] = typeOf(piece).size_tiles;
  return {
    ...piece,
    tile: [clamp(piece.tile[0] + dx, columns - width), clamp(piece.tile[1] + dy, rows - height)],
  };
}

/** A new building or plug with its centre as near to the pixel as it can be. */
export function pieceAt(type, [x, y]) {
  const {
    size_tiles: [width, height],
    role,
  } = state.catalog.types[type];
  if (!width) return moved({ type, px: [0, 0] }, [x, y]);
  return moved({ type, tile: [0, 0], role }, [x / TILE - width / 2, y / TILE - height / 2]);
}
