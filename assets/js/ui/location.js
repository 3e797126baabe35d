// Keeps the reader's place in the address bar, so that reload, Back and a copied link return to it.

import { formatPlace, parsePlace } from "#player/state/place.js";

const WRITE_AFTER_MS = 120;
const UNWRITTEN = "skviz-place";
// A page in a notebook's cell has no address of its own.
const HAS_ADDRESS = location.protocol !== "about:";

export function placeOf(player, stage) {
  const { step, selection, tab, breakpoints } = player;
  return { step, selection, tab, breakpoints, viewport: stage.viewport };
}

/** A reload may have come before the address bar caught up. */
export function recoverPlace() {
  const left = sessionStorage.getItem(UNWRITTEN);
  sessionStorage.removeItem(UNWRITTEN);
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (HAS_ADDRESS && isReload && left?.startsWith(`${location.search}#`)) {
    history.replaceState(history.state, "", left);
  }
}

/** The place that a page was saved with, and on top of it what the address says. */
export function placeToOpen(page, fragment = location.hash) {
  const asked = parsePlace(fragment);
  return "step" in asked ? asked : { ...page.place, ...asked };
}

/** `isCurrent` says whether the address is that of the run on show. */
export function keepPlaceInAddress(player, stage, isCurrent) {
  const fragment = () => formatPlace(placeOf(player, stage));
  const hasPlace = () => player.scene && isCurrent();
  const isBehind = () => HAS_ADDRESS && hasPlace() && fragment() !== location.hash;
  const write = () => isBehind() && history.replaceState(history.state, "", fragment());
  let waiting = 0;

  // Rewriting the address takes as long as drawing a step, so it waits for a pause.
  player.on("step select tab breakpoints view details settle", () => {
    clearTimeout(waiting);
    waiting = setTimeout(write, WRITE_AFTER_MS);
  });
  player.on("link", write);
  window.addEventListener("pagehide", () => {
    // Even if the address has caught up by now, a reload goes to the one that it began with.
    if (hasPlace()) sessionStorage.setItem(UNWRITTEN, location.search + fragment());
  });
}

/** For a page with one run: Back returns from a jump, and a typed fragment is followed. */
export function keepJumpsInHistory(player) {
  if (!HAS_ADDRESS) return;
  player.on("jump", () => {
    player.emit("link");
    history.pushState(null, "", location.hash);
  });
  window.addEventListener("popstate", () => {
    const { scene, page, breakpoints } = player;
    player.load(scene, page, { breakpoints, ...parsePlace(location.hash) });
  });
}
