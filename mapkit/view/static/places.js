// What the page calls starts, bases and the places for a wall. A base is a main, a natural or an expansion.

import { state } from "./state.js";

export const startOf = (plan) => state.scene.starts.find(({ tile }) => `${tile}` === `${plan.start_tile}`);
export const clockOf = ({ clock }) => `${clock} o'clock`;

/** With a `start`, its own main and natural have their short names. */
export function baseName(id, start = null) {
  const { starts } = state.scene;
  for (const [word, key] of [
    ["main", "base"],
    ["natural", "natural"],
  ]) {
    const owner = [start, ...starts].find((each) => each?.[key] === id);
    if (owner) return owner === start ? word : `${clockOf(owner)} ${word}`;
  }
  return `expansion ${id}`;
}

/** A plan's place as the value of a choice: "main", "front", "choke" or a base's tile. */
export const placeOf = (plan) => (plan.at === "base" ? `${plan.base_tile}` : (plan.at ?? ""));

export function placeFrom(value) {
  const base_tile = value.includes(",") ? value.split(",").map(Number) : null;
  return { at: base_tile ? "base" : value || null, base_tile, chokes: null, open_chokes: null };
}

/** The commands call this place the front. It is the natural, unless that lies behind the main. */
export function frontName(plan) {
  const start = startOf(plan);
  return start.front === null || start.front === start.base ? "natural" : baseName(start.front, start);
}

/** The places for a wall of this plan's start, as pairs of value and name. */
export function placesFor(plan) {
  const start = startOf(plan);
  const hasFront = start.front !== null && start.front !== start.base;
  const others = [...state.scene.bases.entries()].filter(
    ([id, { tile }]) => (id !== start.base && id !== start.front) || `${tile}` === placeOf(plan),
  );
  return [
    ["main", "main"],
    ...(hasFront || plan.at === "front" ? [["front", frontName(plan)]] : []),
    ...(plan.at === "choke" ? [["choke", `choke ${plan.chokes.join(", ")}`]] : []),
    ...others
      .map(([id, base]) => [`${base.tile}`, baseName(id, start), base])
      .map(([value, name, base]) => [value, name.startsWith("exp") ? `${name} (${clockOf(base)})` : name])
      .sort(([, one], [, other]) => /^\d/.test(one) - /^\d/.test(other)),
  ];
}

export const placeName = (plan) => placesFor(plan).find(([value]) => value === placeOf(plan))?.[1];

/** Such as "11 o'clock terran natural vs zerg". */
export const nameOf = (plan) =>
  [clockOf(startOf(plan)), plan.race, placeName(plan), plan.vs && `vs ${plan.vs}`].filter(Boolean).join(" ");
