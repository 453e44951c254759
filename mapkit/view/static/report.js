// The panel beside the map: the verdict in words, and the build order.

import { byId, html } from "./dom.js";
import { remove, reorder, select } from "./edits.js";
import { edited, isEmpty, labelOf } from "./plan.js";
import { commit, shownPlan, state, watch } from "./state.js";
import { currentVerdict, retry } from "./verdict.js";
import { colorOf, isSelected } from "./wall.js";
import { capitalized, sentence } from "./words.js";

function section(title, items, classes = "") {
  const list = html(
    "ul",
    { class: classes },
    items.map((item) => html("li", {}, item)),
  );
  return items.length ? [html("section", {}, html("h2", {}, title), list)] : [];
}

const strong = (text, classes) => html("b", { class: classes }, text);

/** The status for the style sheet, a heading, and what follows it. */
function status() {
  const [plan, verdict] = [shownPlan(), currentVerdict()];
  if (!plan) return ["empty", "No starts", "This map has no start location, so it has no wall to plan."];
  if (isEmpty(plan) && !state.wantedMoment) {
    const hint = plan.moment?.edited === false ? "The player has ordered nothing here at this time." : "";
    return ["empty", "Nothing placed", hint || "Add a building, or let mapkit plan the wall."];
  }
  if (!verdict) return ["checking", "Checking…", ""];
  if (verdict.error) {
    return [
      "error",
      "Not checked",
      [`${sentence(verdict.error)} `, html("button", { click: retry }, "Try again")],
    ];
  }
  const { wall } = verdict;
  const against = labelOf(wall.against);
  const heading = {
    illegal: "Cannot be built",
    none: "No verdict",
    open: `Open to ${against}`,
    partial: "Part of a wall",
  }[wall.status];
  const gas = wall.cost.gas ? ` and ${wall.cost.gas} gas` : "";
  const cost = `Costs ${wall.cost.minerals} minerals${gas}.${wall.plugs.length ? " Plugs must hold position." : ""}`;
  const detail = wall.reason ? sentence(wall.reason.message) : cost;
  return [wall.status, heading ?? `${capitalized(wall.status)} against ${against}`, detail];
}

function opening({ px, width_px, width_tiles }) {
  const place = html("span", { class: "faint" }, ` at pixel ${px}`);
  return [strong(`${width_px} px`, "opening"), `, ${width_tiles.toFixed(1)} tiles`, place];
}

function spawn(wall, { building, type, px, inside, trapped }) {
  const side = (!px && "nowhere") || (trapped && "trapped") || (inside ? "inside" : "outside");
  const source = html(
    "span",
    { class: "faint" },
    ` from ${building} ${labelOf(wall.buildings[building].type)}`,
  );
  return [`${labelOf(type)} `, strong(side, side === "inside" ? "good" : "bad"), source];
}

function findings(wall) {
  const units = (title, names, classes) =>
    wall.stops.length && wall.passes.length
      ? section(title, names.map(labelOf), `chips ${classes}`)
      : section(title, names.length ? ["every ground unit"] : [], `chips ${classes}`);
  const caveats = [
    ...(wall.walled_in ? ["you are walled in"] : []),
    ...wall.caveats.map(({ message }) => message),
  ];
  return [
    ...section(
      "Also illegal",
      wall.faults.slice(1).map(({ message }) => sentence(message)),
    ),
    ...section("Openings", wall.openings.map(opening)),
    ...units("Gets in", wall.passes, "bad"),
    ...units("Stopped", wall.stops, "good"),
    ...section(
      "Units appear",
      wall.spawns.map((entry) => spawn(wall, entry)),
    ),
    ...section("Caveats", caveats.map(sentence)),
  ];
}

function drawVerdict() {
  const [name, heading, detail] = status();
  const wall = currentVerdict()?.wall;
  byId("status").dataset.status = name;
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
  const button = (text, title, click) =>
    html("button", { class: "quiet", title, "aria-label": title, click }, text);
  const earlier = button("↑", `Build ${name} earlier`, () => reorder(which, -1));
  earlier.disabled = list === "plugs" || index === 0;
  return html(
    "li",
    { class: isSelected(list, index) ? "selected" : "" },
    html(
      "button",
      { class: "quiet pick", click: () => select(which) },
      html("i", { class: colorOf(list, index) }),
      name,
      place,
    ),
    earlier,
    button("×", `Delete ${name}`, () => remove(which)),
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
  watch(() => [shownPlan(), currentVerdict(), state.wantedMoment], drawVerdict);
  watch(() => [shownPlan(), currentVerdict(), state.selected], drawOrder);
  watch(() => [], drawWarnings);
  byId("clear").addEventListener("click", () =>
    commit(edited(state.plan, { buildings: [], plugs: [], open_chokes: null })),
  );
}
