// The bridge to Dash, which renders the options form and the grids.

import { loadScript } from "#player/app/scripts.js";
import { tr } from "#player/state/words.js";
import { byId } from "#player/ui/dom.js";

let requests = 0;
let wantedGrid = null;

function ask(store, data) {
  window.dash_clientside.set_props(store, { data });
}

export function showForm(address) {
  // The count makes Dash render it again after a refused change, when the address is the same.
  requests += 1;
  ask("form-request", { address, requests });
}

export async function showGrid(address, tab) {
  const grid = tab && { address, tab };
  wantedGrid = grid;
  if (grid) {
    const src = byId("grid-script").content.firstChild.getAttribute("src");
    await loadScript(
      src,
      tr("Loading the table"),
      tr("Loading the table failed. Is the skviz server still running?"),
    );
  }
  if (grid === wantedGrid) ask("grid-request", grid);
}

/** The link that the changed controls stand for, or null if none has changed. */
function changeOf(values, ids, controls) {
  const link = { set: {}, afresh: false };
  for (const [place, { option }] of ids.entries()) {
    const control = controls?.[option];
    // A switch is a list of one tick.
    const value = Array.isArray(values[place]) ? values[place].length > 0 : values[place];
    if (!control || String(value ?? "") === String(control.value ?? "")) continue;
    for (const name of control.clears) link.set[name] = null;
    link.set[option] = value === "" || String(value) === String(control.unset) ? null : value;
    link.afresh ||= control.changesGraph;
  }
  return Object.keys(link.set).length ? link : null;
}

export function connectDash(follow) {
  window.dash_clientside ??= {};
  window.dash_clientside.skviz = {
    formChanged(values, ids, controls) {
      const link = changeOf(values, ids, controls);
      if (link) follow(link);
    },
    rowSelected([rows]) {
      if (rows?.[0]?.link) follow(rows[0].link);
    },
  };
}
