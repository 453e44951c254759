// The server's messages as the page shows them.

import { state } from "./state.js";

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** With types named as players do, as in "depot" for Terran_Supply_Depot or supply_depot. */
export function spoken(message) {
  const types = state.catalog?.types ?? {};
  const fullName = (word) =>
    Object.keys(types).find((name) => name.replace(/^\w+?_/, "").toLowerCase() === word);
  return message.replace(/\b\w+_\w+\b/g, (word) => (types[word] ?? types[fullName(word)])?.label ?? word);
}

export const sentence = (message) => capitalized(spoken(message)).replace(/(?<![.?])$/, ".");
