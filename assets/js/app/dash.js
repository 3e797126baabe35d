// The bridge to Dash, which renders the options form and the grids.

let requests = 0;

function ask(store, data) {
  window.dash_clientside.set_props(store, { data });
}

export function showForm(address) {
  // The count makes Dash render it again after a refused change, when the address is the same.
  requests += 1;
  ask("form-request", { address, requests });
}

export function showGrid(address, tab) {
  ask("grid-request", tab && { address, tab });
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
