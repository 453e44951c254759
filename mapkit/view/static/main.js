// Starts the page and opens a map. Each module below watches state.js and draws its own part of the page.

import { ask } from "./api.js";
import { setUpCamera, showMap } from "./camera.js";
import { setUpControls } from "./controls.js";
import { setUpCrowd } from "./crowd.js";
import { byId, setChoices } from "./dom.js";
import { setUpFiles } from "./files.js";
import { setUpInput } from "./input.js";
import { setUpLabels } from "./labels.js";
import { setUpLayers } from "./layers.js";
import { setUpMarks } from "./marks.js";
import { emptyPlan } from "./plan.js";
import { continuePlanning, planFrom, setUpPlanner } from "./planner.js";
import { setUpProgress } from "./progress.js";
import { playersWithStarts, setUpReplay, showFirstMoment } from "./replay.js";
import { setUpReport } from "./report.js";
import { closeMap, recall, remember, state, update, watch } from "./state.js";
import { setUpTerrain } from "./terrain.js";
import { setUpVerdict } from "./verdict.js";
import { setUpWall } from "./wall.js";
import { sentence } from "./words.js";

/** Show `text` in place of a map, or with null make way for one. */
function showBlank(text, failed = false) {
  Object.assign(byId("blank"), { textContent: text, hidden: !text, className: failed ? "failed" : "" });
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
  const plan = start ? emptyPlan(start.tile, "terran") : null;
  const kept = recall(scene);
  update({ scene, plan, camera: { x: 0, y: 0, scale: 0.1 }, ...kept });
  if (!kept) showMap();
  // A plan has no place until the server has answered with the first wall.
  if (state.planning || state.plan?.at || state.past.length) continuePlanning();
  else if (playersWithStarts().length) showFirstMoment();
  else if (plan) planFrom(plan);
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
  const scene = await ask(`maps/${state.number}`).catch(({ message }) => ({ error: message }));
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
  setUpPlanner,
  setUpReplay,
  setUpCrowd,
  setUpProgress,
  setUpFiles,
  setUpInput,
];
for (const setUp of parts) setUp();
// Edits are kept at once, in case the browser dies. The view changes too often, and is kept when the page closes.
watch(
  () => [state.plan, state.options, state.planning, state.layers],
  () => queueMicrotask(remember),
);
addEventListener("pagehide", remember);

try {
  state.catalog = await ask("catalog");
  setChoices(byId("file"), [...state.catalog.files.entries()]);
  byId("file").hidden = state.catalog.files.length < 2;
  byId("file").addEventListener("change", ({ target }) => (location.hash = target.value));
  addEventListener("hashchange", openMap);
  await openMap();
} catch (error) {
  showBlank(sentence(error.message), true);
}
