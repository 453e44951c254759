// What the map shows under the wall: neutrals, and the layers that the user switches on.

import { byId, html } from "./dom.js";
import { setLabels, setObstacles } from "./labels.js";
import { baseName } from "./places.js";
import { emptyPlan, fileOf } from "./plan.js";
import { search } from "./progress.js";
import { boxAround, building, dot, line, rectangle, region } from "./shapes.js";
import { state, update, watch } from "./state.js";
import { capitalized, spoken } from "./words.js";

const NAMES = { art: "Game art", buildable: "Buildable tiles", power: "Power, creep", enemy: "Enemy's side" };
const pending = { features: null, layout: null };

function drawLayers() {
  const { scene, layers } = state;
  const features = (layers.features && state.features) || [];
  const layout = (layers.layout && state.layout) || [];
  const bases = layers.bases ? scene.bases : [];
  const chokes = layers.chokes ? scene.chokes : [];
  const middleOf = ({ box }) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const ties = layers.bases ? scene.starts.filter(({ natural }) => natural !== null) : [];
  for (const key of byId("legend").querySelectorAll("[data-layer]")) key.hidden = !layers[key.dataset.layer];
  byId("scenery").replaceChildren(
    ...ties.map(({ base, natural }) =>
      line(
        [base, natural].map((id) => middleOf(bases[id])),
        "tie",
      ),
    ),
    ...(layers.buildable ? [region(scene.buildable, "buildable")] : []),
    ...bases.map(({ box }) => rectangle(box, "base")),
    ...scene.neutrals.map(({ box, kind, blocks }) =>
      rectangle(box, `neutral ${kind} ${blocks ? "" : "hollow"}`),
    ),
    ...chokes.map(({ ends_px }) => line(ends_px, "choke")),
    ...layout.map((piece) => building(piece, `faded layout ${piece.role}`)),
    ...features.filter(({ sides_px }) => sides_px).map(({ sides_px }) => line(sides_px, "feature")),
    ...features.map(({ px }) => dot(px, "feature")),
  );
  setObstacles("layout", layout);
  setLabels("scenery", [
    ...features.map(({ px, name, summary }) => ({
      box: boxAround(px, 24),
      text: `${name}: ${spoken(summary).replaceAll("_", " ")}`,
      classes: "feature",
    })),
    ...bases.map(({ box }, id) => ({ box, text: baseName(id), classes: "base", centered: true })),
    ...chokes.map(({ ends_px, width_px }) => ({
      box: boxAround(ends_px[0], 4),
      text: `${width_px} px`,
      classes: "choke",
      optional: true,
    })),
  ]);
}

/** Have a layer worked out by the server if it is on, and stop any earlier request for it. */
async function fetchLayer(name, text, path, body) {
  pending[name]?.abort();
  const controller = (pending[name] = new AbortController());
  update({ [name]: null });
  if (!state.layers[name]) return;
  const { scene } = state;
  const answer = await search(text, path, body, controller);
  if (pending[name] !== controller || state.scene !== scene) return;
  if (!answer) update({ layers: { ...state.layers, [name]: false } });
  else if (!answer[name].length) update({ notice: `this map has no ${name} to show` });
  else update({ [name]: answer[name] });
}

function fetchLayout() {
  if (!state.plan) return;
  const { start_tile, race, vs } = state.plan;
  fetchLayer("layout", "Laying out the base", "layout", fileOf(emptyPlan(start_tile, race, vs)));
}

export function setUpLayers() {
  const boxes = Object.keys(state.layers).map((name) => {
    const change = ({ target }) => {
      const notice = name === "art" ? state.scene.no_art : null;
      update({ layers: { ...state.layers, [name]: target.checked }, notice });
    };
    const box = html("input", { type: "checkbox", name, change });
    byId("layers").append(html("label", {}, box, NAMES[name] ?? capitalized(name)));
    return box;
  });
  watch(
    () => [state.layers],
    () => {
      const { no_art } = state.scene;
      for (const box of boxes) box.checked = state.layers[box.name] && !(box.name === "art" && no_art);
    },
  );
  watch(
    () => [state.layers.features],
    () => fetchLayer("features", "Finding features", "features"),
  );
  watch(
    () => [state.layers.layout, `${state.plan?.start_tile}`, state.plan?.race, state.plan?.vs],
    fetchLayout,
  );
  watch(() => [state.layers, state.features, state.layout], drawLayers);
}
