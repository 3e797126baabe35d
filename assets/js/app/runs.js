// Fetching a run, and choosing the place at which it opens.

import { call, getJson, withProgress } from "#player/app/http.js";
import { unpack } from "#player/state/columns.js";
import { Scene } from "#player/state/scene.js";
import { matchingStep } from "#player/state/seek.js";
import { tr } from "#player/state/words.js";

/** A long run's scene is only its ending, unless it must be `whole`. It leaves out the boxes that
 * `held`, the scene on show, has too. */
export function fetchRun(address, whole = false, held = null) {
  return withProgress(tr("Opening"), (watched) => {
    const sent = call("scene", { address, whole, held: held?.token ?? "" }, watched());
    const scene = sent.then(sceneIn).then((data) => new Scene(data, held));
    // The first page is slow to make, so it must not hold up the scene.
    const page = Promise.resolve(held ?? sent).then(() => getJson("page", { address }, watched()));
    return Promise.all([page, scene]);
  });
}

export function fetchSteps(address) {
  return withProgress(tr("Loading the steps"), async (watched) =>
    sceneIn(await call("steps", { address }, watched())),
  );
}

export async function sceneIn(response) {
  return unpack(new Uint8Array(await response.arrayBuffer()));
}

/** A long run's ending is enough to open it at its result. Any other step needs them all. */
export async function readRun(address, [page, scene], placeIn) {
  const place = placeIn(scene, page);
  if (scene.has(place.step ?? page.opening.step)) return { page, scene, place };
  scene.readSteps(await fetchSteps(address));
  return { page, scene, place: placeIn(scene, page) };
}

/** The place in another run of the same graph that matches the reader's. */
export function matchingPlace(player, stage, scene, about) {
  const isNode = player.selection.startsWith("node:");
  return {
    step: matchingStep(player.scene, player.step, scene, about),
    selection: isNode ? player.selection : player.selection ? null : "",
    tab: player.tab,
    anchor: stage.anchor(),
  };
}

/** `place`, with whatever a link says about where to go. */
export function placeAfter(place, link, scene) {
  const moved = { ...place, tab: link.tab ?? place.tab };
  if (link.step !== undefined) {
    Object.assign(moved, { step: link.step, selection: "", viewport: null, anchor: null });
  }
  const selection = link.node === undefined ? link.select : scene.selectionOf(link.node);
  return selection === undefined ? moved : { ...moved, selection, reveal: true };
}
