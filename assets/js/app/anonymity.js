// The Share menu's Anonymise switch. Each run gets a new menu, but the choice must outlast them:
// a switch that turned itself off would give real names away.

import { byId } from "#player/ui/dom.js";

const STORED = "skviz-anonymise";

export function keepAnonymity(player) {
  player.on("load", () => {
    const box = byId("anonymise");
    if (box) box.checked = sessionStorage.getItem(STORED) === "true";
  });
  document.addEventListener("change", ({ target }) => {
    if (target.id === "anonymise") sessionStorage.setItem(STORED, target.checked);
  });
}

export function isAnonymous() {
  return Boolean(byId("anonymise")?.checked);
}
