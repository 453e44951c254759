// The panel beside the map: the verdict in words, and the build order.

import { byId, html } from "./dom.js";
import { remove, reorder, select } from "./edits.js";
import { commit } from "./history.js";
import { edited, isAsPlayed, isEmpty, labelOf } from "./plan.js";
import { isSearchingForWall } from "./planner.js";
import { shownPlan, state, watch } from "./state.js";
import { betterPlugs, currentVerdict, retry, spawnGroups } from "./verdict.js";
import { colorOf, isSelected } from "./wall.js";
import { capitalized, costOf, counted, plural, sentence } from "./words.js";

function section(title, items, classes = "") {
  const list = html(
    "ul",
    { class: classes },
    items.map((item) => html("li", {}, item)),
  );
  return items.length ? [html("section", {}, html("h2", {}, title), list)] : [];
}

const strong = (text, classes) => html("b", { class: classes }, text);

function emptyStatus(plan) {
  if (isSearchingForWall()) return ["planning", "Planning…", ""];
  if (plan.noWall) return ["none", "No wall", sentence(plan.noWall)];
  if (isAsPlayed(plan)) return ["empty", "Nothing placed", "The player has no building here at this time."];
  return ["empty", "Nothing placed", "Add a building, or let mapkit plan the wall."];
}

function plugButton(plugs) {
  const text = plugs.length ? `Put in ${counted(plugs)}` : "Take the plugs out";
  const click = () => commit(edited(state.plan, { plugs: plugs.map(({ type, px }) => ({ type, px })) }));
  return html("button", { class: "primary", click, "data-focus": "plugs" }, text);
}

function detailOf(wall) {
  const better = betterPlugs();
  const lines = [wall.reason ? sentence(wall.reason.message) : `The buildings cost ${costOf([wall])}.`];
  if (!wall.reason && wall.plugs.length)
    lines.push(`${capitalized(counted(wall.plugs))} must hold position, for ${costOf(wall.plugs)}.`);
  if (better?.length) lines.push(`It closes with ${counted(better)}, for ${costOf(better)}.`);
  else if (better) lines.push("It needs no plug.");
  else if (wall.status === "open") lines.push("No row of units closes it.");
  return [lines.join(" "), better && !state.draft && plugButton(better)];
}

/** The status for the style sheet, a heading, and what follows it. */
function status() {
  const [plan, verdict] = [shownPlan(), currentVerdict()];
  if (!plan) return ["empty", "No starts", "This map has no start location, so it has no wall to plan."];
  if (isEmpty(plan) && !state.wantedMoment) return emptyStatus(plan);
  if (!verdict) return ["checking", "Checking…", ""];
  if (verdict.error) {
    return [
      "error",
      "Not checked",
      [`${sentence(verdict.error)} `, html("button", { click: retry }, "Try again")],
    ];
  }
  const { wall } = verdict;
  const [against, better] = [plural(labelOf(wall.against)), betterPlugs()];
  const heading = {
    illegal: "Cannot be built",
    none: "No verdict",
    open: better?.length ? `Needs ${counted(better)} against ${against}` : `Open to ${against}`,
    plugged: `Holds against ${against} with ${counted(wall.plugs)}`,
    partial: "Part of a wall",
  }[wall.status];
  return [wall.status, heading ?? `${capitalized(wall.status)} against ${against}`, detailOf(wall)];
}

function opening({ px, width_px, width_tiles }) {
  const place = html("span", { class: "faint" }, ` at pixel ${px}`);
  return [strong(`${width_px} px`, "opening"), `, ${width_tiles.toFixed(1)} tiles`, place];
}

function spawn(wall, { building, side, types }) {
  const names = html("p", { class: "faint" }, types.map(labelOf).join(", "));
  const source = ` from ${building} ${labelOf(wall.buildings[building].type)}`;
  return [strong(side, side === "inside" ? "good" : "bad"), source, names];
}

function findings(wall) {
  const units = (title, names, classes) =>
    wall.stops.length && wall.passes.length
      ? section(title, names.map(labelOf), `chips ${classes}`)
      : section(title, names.length ? ["every ground unit"] : [], `chips ${classes}`);
  const isBuildable = wall.status !== "illegal";
  const caveats = [
    ...(wall.walled_in ? ["you are walled in: your larger units cannot get out"] : []),
    ...wall.caveats.map(({ message }) => message),
  ];
  return [
    ...section(
      "Also illegal",
      wall.faults.slice(1).map(({ message }) => sentence(message)),
    ),
    ...section("Openings", wall.openings.map(opening)),
    ...units(isBuildable ? "Gets in" : "Would get in", wall.passes, "bad"),
    ...units(isBuildable ? "Stopped" : "Would be stopped", wall.stops, isBuildable ? "good" : "tight"),
    ...section(
      "Units appear",
      spawnGroups(wall).map((group) => spawn(wall, group)),
    ),
    ...section("Caveats", caveats.map(sentence)),
  ];
}

function drawVerdict() {
  const [name, heading, detail] = status();
  const wall = currentVerdict()?.wall;
  byId("status").dataset.status = name;
  byId("status").classList.toggle("pluggable", name === "open" && Boolean(betterPlugs()?.length));
  byId("status").replaceChildren(html("strong", {}, heading), html("p", {}, detail));
  byId("findings").replaceChildren(...(wall ? findings(wall) : []));
}

function orderRow(list, piece, index) {
  const which = { list, index };
  const name = list === "plugs" ? labelOf(piece.type) : `${index} ${labelOf(piece.type)}`;
  const place = html(
    "span",
    { class: "faint" },
    piece.tile ? `${piece.lifted ? "over" : "tile"} ${piece.tile}` : `pixel ${piece.px}`,
  );
  const button = (text, title, click, focus) =>
    html("button", { class: "quiet", title, "aria-label": title, click, "data-focus": focus }, text);
  const earlier = button("↑", `Build ${name} earlier`, () => reorder(which, -1), `earlier ${piece.tile}`);
  earlier.disabled = list === "plugs" || index === 0;
  return html(
    "li",
    { class: isSelected(list, index) ? "selected" : "" },
    html(
      "button",
      { class: "quiet pick", click: () => select(which), "data-focus": `pick ${list} ${index}` },
      html("i", { class: colorOf(list, index) }),
      name,
      place,
    ),
    earlier,
    button("×", `Delete ${name}`, () => remove(which), `delete ${list} ${index}`),
  );
}

function drawOrder() {
  const plan = shownPlan();
  if (!plan) return;
  const rows = ["buildings", "plugs"].flatMap((list) =>
    plan[list].map((piece, index) => orderRow(list, piece, index)),
  );
  byId("order").replaceChildren(...rows);
  byId("clear").disabled = isEmpty(plan);
}

function drawWarnings() {
  byId("warnings").replaceChildren(
    ...section(
      "Warnings",
      state.scene.warnings.map(({ message }) => sentence(message)),
    ),
  );
}

export function setUpReport() {
  watch(() => [shownPlan(), currentVerdict(), state.wantedMoment, isSearchingForWall()], drawVerdict);
  watch(() => [shownPlan(), currentVerdict(), state.selected], drawOrder);
  watch(() => [], drawWarnings);
  byId("clear").addEventListener("click", () =>
    commit(edited(state.plan, { buildings: [], plugs: [], open_chokes: null })),
  );
}
