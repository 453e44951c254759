// Saving and opening walls.

import { artQuery, send } from "./api.js";
import { showWall } from "./camera.js";
import { byId, html } from "./dom.js";
import { openWalls } from "./history.js";
import { nameOf } from "./places.js";
import { fileOf, isEmpty, planOf } from "./plan.js";
import { keepShownWall, stopPlanning } from "./planner.js";
import { search } from "./progress.js";
import { reporting, shownPlan, state, update, watch } from "./state.js";

/** The name ends with a digest of the walls, so that different walls get different names. */
function fileName(plans, suffix) {
  const map = state.scene.map.file.replace(/\.\w+$/, "");
  const digest = [...fileOf(plans)].reduce(
    (sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 2147483647,
    0,
  );
  return `${map} ${plans.length > 1 ? `${plans.length} walls` : nameOf(plans[0])} ${digest.toString(36)}.${suffix}`;
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  // The download reads the blob after this function has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const canSave = () => Boolean(state.plan) && !isEmpty(shownPlan()) && !state.wantedMoment;

export function saveJson() {
  if (!canSave()) return;
  keepShownWall();
  const plans = state.work.walls.with(state.work.index, shownPlan()).filter((plan) => !isEmpty(plan));
  download(new Blob([`${fileOf(plans, 2)}\n`], { type: "application/json" }), fileName(plans, "json"));
}

async function savePng() {
  keepShownWall();
  const name = fileName([shownPlan()], "png");
  const response = await send(`picture${artQuery()}`, { body: fileOf(shownPlan()) });
  download(await response.blob(), name);
}

/** The server reads the file, with the same code as `mapkit check`. */
async function openJson(file) {
  if (file.size > state.catalog.most_file_bytes) throw new Error(`${file.name} is too large to be a wall`);
  const opened = await search(`Reading ${file.name}`, "open", await file.arrayBuffer());
  if (!opened) return;
  const plans = opened.walls.map((wall) => ({ ...planOf(wall), own: true })).filter((plan) => !isEmpty(plan));
  if (!plans.length) throw new Error(`${file.name} holds no walls`);
  openWalls(plans);
  stopPlanning();
  update({ notice: opened.warnings.map(({ message }) => message).join("; ") || null });
  showWall();
}

export function setUpFiles() {
  const upload = byId("upload");
  byId("save").addEventListener("click", saveJson);
  byId("save-png").addEventListener("click", () => reporting(savePng));
  byId("open").addEventListener("click", () => upload.click());
  upload.addEventListener("change", () => {
    const [file] = upload.files;
    // Choosing the same file again, once it has been edited, must count as a change.
    upload.value = "";
    if (file) reporting(() => openJson(file));
  });
  watch(
    () => [canSave()],
    () => (byId("save").disabled = byId("save-png").disabled = !canSave()),
  );
}
