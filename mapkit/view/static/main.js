// Starts the page and opens a map. Each module below watches state.js and draws its own part of the page.

import { ask } from "./api.js";
import { setUpCamera, showMap } from "./camera.js";
import { setUpControls } from "./controls.js";
import { setUpCrowd } from "./crowd.js";
import { byId, html, setChoices } from "./dom.js";
import { travel } from "./edits.js";
import { setUpFiles } from "./files.js";
import { workOf } from "./history.js";
import { setUpInput } from "./input.js";
import { setUpLabels } from "./labels.js";
import { setUpLayers } from "./layers.js";
import { setUpMarks } from "./marks.js";
import { emptyPlan, fileOf, isEmpty } from "./plan.js";
import { continuePlanning, planFrom, setUpPlanner } from "./planner.js";
import { setUpProgress } from "./progress.js";
import { fetchReviews, playersWithStarts, setUpReplay } from "./replay.js";
import { setUpReport } from "./report.js";
import { closeMap, state, update } from "./state.js";
import { recall, remember, setUpStorage } from "./storage.js";
import { setUpTerrain } from "./terrain.js";
import { setUpVerdict } from "./verdict.js";
import { setUpWall } from "./wall.js";
import { setUpWalls } from "./walls.js";
import { sentence } from "./words.js";

/** Show `text` in place of a map, or with null make way for one. */
function showBlank(text, failed = false) {
  Object.assign(byId("blank"), { textContent: text, hidden: !text, className: failed ? "failed" : "" });
  if (failed && state.catalog) byId("blank").append(html("button", { click: openMap }, "Try again"));
  document.body.classList.toggle("no-map", Boolean(text));
  document.body.classList.toggle("no-wall", Boolean(text));
}

function showTitle(title, subtitle = "") {
  byId("title").textContent = title;
  byId("subtitle").textContent = subtitle;
  document.title = `${title} – mapkit`;
}

function showScene(scene) {
  const { name, file, size_tiles, tileset } = scene.map;
  showTitle(name || file, `${size_tiles.join(" × ")} ${tileset}`);
  showBlank(null);
  const [start] = scene.starts;
  document.body.classList.toggle("no-wall", !start);
  const kept = recall(scene);
  const work = kept.work ?? (start ? workOf(emptyPlan(start.tile, "terran")) : null);
  const plan = work?.walls[work.index] ?? null;
  update({ scene, camera: { x: 0, y: 0, scale: 0.1 }, ...kept, work, plan });
  if (!kept.camera) showMap();
  // A plan has no place until the server has answered with the first wall.
  const isNew = plan && !plan.at && isEmpty(plan) && !state.past.length;
  // A search goes on after a reload only if the wall is still as the search left it.
  const expected = [state.planning?.before, ...state.options.map((option) => fileOf(option.plan))];
  if (state.planning && expected.includes(fileOf(plan))) continuePlanning();
  else update({ planning: null });
  if (playersWithStarts().length) fetchReviews(isNew);
  else if (isNew && !state.planning) planFrom(plan);
}

let latestOpening = null;

/** The map is named in the address, so that a reload and the browser's Back button return to it. */
async function openMap() {
  const opening = (latestOpening = Symbol());
  const { files } = state.catalog;
  const asked = Number(location.hash.slice(1));
  remember();
  closeMap();
  state.number = files[asked] ? asked : 0;
  byId("file").value = state.number;
  showTitle(files[state.number]);
  showBlank("Reading the map…");
  const scene = await ask(`/maps/${state.number}`).catch(({ message }) => ({ error: message }));
  if (opening !== latestOpening) return;
  if (scene.error) showBlank(sentence(scene.error), true);
  else showScene(scene);
}

const parts = [
  setUpCamera,
  setUpTerrain,
  setUpLabels,
  setUpLayers,
  setUpWall,
  setUpMarks,
  setUpReport,
  setUpVerdict,
  setUpControls,
  setUpWalls,
  setUpPlanner,
  setUpReplay,
  setUpCrowd,
  setUpProgress,
  setUpFiles,
  setUpInput,
];
for (const setUp of parts) setUp();
setUpStorage(travel);
// The game rewrites LastReplay.rep, and tile tables may be imported, while the user is in another window.
addEventListener("mapchanged", () => state.scene && openMap());
addEventListener("focus", () => {
  if (state.scene) ask("unchanged").catch(() => null);
  else if (state.catalog && byId("blank").className) openMap();
});

try {
  state.catalog = await ask("/catalog");
  setChoices(byId("file"), [...state.catalog.files.entries()]);
  byId("file").hidden = state.catalog.files.length < 2;
  byId("file").addEventListener("change", ({ target }) => (location.hash = target.value));
  addEventListener("hashchange", openMap);
  await openMap();
} catch (error) {
  showBlank(sentence(error.message), true);
}
