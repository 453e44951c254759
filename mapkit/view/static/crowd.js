// The buildings of a replay that are not part of the wall being edited.

import { oneAtATime } from "./api.js";
import { byId, svg } from "./dom.js";
import { setObstacles } from "./labels.js";
import { askForMoment } from "./replay.js";
import { building } from "./shapes.js";
import { reporting, state, update, watch } from "./state.js";

/** After an undo or a reload, the plan may be of another time than the buildings around it. */
const fetchCrowd = oneAtATime(() =>
  reporting(async () => {
    const [{ scene, crowd, wantedMoment }, moment] = [state, state.plan?.moment];
    if (!moment || wantedMoment || moment.seconds === crowd?.seconds) return;
    const { players } = await askForMoment(state.plan, moment.seconds);
    if (state.scene === scene) update({ crowd: { seconds: moment.seconds, players } });
  }),
);

/** A building of the chosen player, which a click takes into the wall. */
function ownBuilding({ type, tile }) {
  const shape = building({ type, tile }, "faded own");
  shape.append(svg("title", {}, "Not part of the verdict. Click to take it in."));
  Object.assign(shape.dataset, { type, tile });
  return shape;
}

function drawCrowd() {
  const { plan, crowd } = state;
  const players = plan?.moment && plan.moment.seconds === crowd?.seconds ? crowd.players : [];
  const isInPlan = ({ type, tile }) =>
    plan.buildings.some((b) => b.type === type && `${b.tile}` === `${tile}`);
  const pieces = players
    .flatMap(({ slot, buildings }) => buildings.map((piece) => ({ ...piece, slot })))
    .filter((piece) => !isInPlan(piece));
  const draw = (piece) =>
    piece.slot === plan.moment.slot ? ownBuilding(piece) : building(piece, "faded foreign");
  byId("crowd").replaceChildren(...pieces.map(draw));
  setObstacles("crowd", pieces);
}

export function setUpCrowd() {
  watch(() => [state.plan, state.crowd], drawCrowd);
  watch(
    () => [state.plan?.moment?.seconds, !state.wantedMoment],
    () => queueMicrotask(fetchCrowd),
  );
}
