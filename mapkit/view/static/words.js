// The server's messages as the page shows them.

import { state } from "./state.js";

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** With types named as players do, as in "depot" for Terran_Supply_Depot. */
export function spoken(message) {
  return message.replace(/\b(Terran|Protoss|Zerg)_\w+/g, (name) => state.catalog.types[name]?.label ?? name);
}

export const sentence = (message) => capitalized(spoken(message)).replace(/(?<![.?])$/, ".");
