// Keeps the reader's place in the address bar, so that reload, Back and a copied link return to it.

import { formatPlace, parsePlace } from "../state/place.js";

// Browsers ignore a page that rewrites its address too often, as a held key would.
const BURST = { writes: 8, ms: 1000 };
const CATCH_UP_MS = 200;

export function placeOf(player, stage) {
  const { step, selection, tab, breakpoints } = player;
  return { step, selection, tab, breakpoints, viewport: stage.viewport };
}

/** The place that a page was saved with, and on top of it what the address says. */
export function placeToOpen(page) {
  const asked = parsePlace(location.hash);
  return "step" in asked ? asked : { ...page.place, ...asked };
}

/** `isCurrent` says whether the address is that of the run on show. */
export function keepPlaceInAddress(player, stage, isCurrent) {
  let recent = [];
  let catchingUp = 0;

  function write() {
    const now = performance.now();
    recent = recent.filter((time) => now - time < BURST.ms);
    clearTimeout(catchingUp);
    if (recent.length >= BURST.writes) {
      catchingUp = setTimeout(write, CATCH_UP_MS);
    } else if (isCurrent()) {
      const fragment = formatPlace(placeOf(player, stage));
      if (fragment === location.hash) return;
      recent.push(now);
      history.replaceState(null, "", fragment);
    }
  }

  player.on("step select tab breakpoints view details settle", write);
  window.addEventListener("hashchange", () => {
    if (player.scene && isCurrent()) {
      player.load(player.scene, { ...player.page, notes: player.notes }, parsePlace(location.hash));
    }
  });
}
