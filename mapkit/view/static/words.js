// The server's messages as the page shows them.

import { frontName } from "./places.js";
import { state } from "./state.js";

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const plural = (name) => name.replace(/(?<![aeiou])y$/, "ie") + (/(s|ch)$/.test(name) ? "es" : "s");

/** Such as "2 zealots and 1 probe". */
export function counted(units) {
  const labels = units.map(({ type }) => state.catalog.types[type].label);
  const count = (label) => labels.filter((other) => other === label).length;
  return [...new Set(labels)]
    .map((label) => `${count(label)} ${count(label) > 1 ? plural(label) : label}`)
    .join(" and ");
}

/** Of units, or of things that have their own `cost`. */
export function costOf(things) {
  const sum = (key) =>
    things.reduce((total, thing) => total + (thing.cost ?? state.catalog.types[thing.type].cost)[key], 0);
  return `${sum("minerals")} minerals${sum("gas") ? ` and ${sum("gas")} gas` : ""}`;
}

// The commands' words and field names, and what a player says instead.
const PLAYERS_WORDS = [
  [/\bfront\b/g, () => (state.plan ? frontName(state.plan) : "natural")],
  [/\bby way_out_px\b/g, "along the green arrows"],
  [/\bclear (\d+) mineral_field\b/g, "mine out $1 mineral patches"],
  [/\bclear mineral_field\b/g, "mine out a mineral patch"],
  [/\b(\d+) mineral_field\b/g, "$1 mineral patches"],
  [/\bmineral_field\b/g, "mineral patch"],
];

/** With types named as players do, as in "depot" for Terran_Supply_Depot or supply_depot. */
export function spoken(message) {
  const types = state.catalog?.types ?? {};
  const fullName = (word) =>
    Object.keys(types).find((name) => name.replace(/^\w+?_/, "").toLowerCase() === word);
  const reworded = PLAYERS_WORDS.reduce((text, [words, instead]) => text.replace(words, instead), message);
  return reworded.replace(/\b\w+_\w+\b/g, (word) => (types[word] ?? types[fullName(word)])?.label ?? word);
}

export const sentence = (message) => capitalized(spoken(message)).replace(/(?<![.?])$/, ".");
