// Saving and opening walls.

import { send } from "./api.js";
import { showWall } from "./camera.js";
import { byId, html } from "./dom.js";
import { fileOf, planOf } from "./plan.js";
import { stopPlanning } from "./planner.js";
import { search } from "./progress.js";
import { commit, reporting, state, update } from "./state.js";

function download(blob, suffix) {
  const { plan, scene } = state;
  const map = scene.map.file.replace(/\.\w+$/, "");
  const href = URL.createObjectURL(blob);
  html("a", { href, download: `${map} ${plan.race} ${plan.start_tile.join("-")}.${suffix}` }).click();
  // The download reads the blob after this function has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveJson() {
  download(new Blob([`${fileOf(state.plan, 2)}\n`], { type: "application/json" }), "json");
}

async function savePng() {
  const response = await send(`maps/${state.number}/picture`, { body: fileOf(state.plan) });
  download(await response.blob(), "png");
}

/** The server reads the file, with the same code as `mapkit check`. Each further wall in it is a click away. */
async function openJson(file) {
  if (file.size > state.catalog.most_file_bytes) throw new Error(`${file.name} is too large to be a wall`);
  const opened = await search(`Reading ${file.name}`, "open", await file.arrayBuffer());
  if (!opened) return;
  const options = opened.walls.map((wall) => ({
    label: `${wall.start_tile} ${wall.race} ${wall.at}`,
    plan: planOf(wall),
  }));
  if (!options.length) throw new Error(`${file.name} holds no walls`);
  stopPlanning();
  commit(options[0].plan, { options: options.length > 1 ? options : [], wantedMoment: null });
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
}
