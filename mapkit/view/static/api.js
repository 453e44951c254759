// Requests to the server.

import { showsArt, state } from "./state.js";

export const artQuery = () => (showsArt() ? "?art" : "");

/** A path is about the open map, as it was when it was read, unless it begins with a slash. */
export function urlOf(path) {
  if (path.startsWith("/")) return `/api${path}`;
  return `/api/maps/${state.number}/${path}${path.includes("?") ? "&" : "?"}stamp=${state.scene.stamp}`;
}

/** The response, or an Error with the server's own message. `body` makes it a POST. */
export async function send(path, { body, signal } = {}) {
  let response;
  try {
    response = await fetch(urlOf(path), { method: body === undefined ? "GET" : "POST", body, signal });
  } catch (cause) {
    if (signal?.aborted) throw cause;
    throw new Error("the server does not answer; is mapkit view still running?", { cause });
  }
  if (response.ok) return response;
  // A request that is too large is refused before it reaches mapkit's code, and not in JSON.
  const failure = await response.json().catch(() => null);
  if (failure?.error.code === "map_changed") dispatchEvent(new Event("mapchanged"));
  throw new Error(failure?.error.message ?? `the server refused the request: ${response.statusText}`);
}

export const ask = async (path, options) => (await send(path, options)).json();

/**
 * A function that runs `task`, but never twice at once. Calls that arrive meanwhile lead to one more run,
 * so a fast drag leaves no queue of questions that are already out of date.
 */
export function oneAtATime(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
