// The bridge to Dash, which renders the options form and the grids.

import { language } from "#player/app/language.js";
import { loadScripts } from "#player/app/scripts.js";
import { tr } from "#player/state/words.js";
import { setup } from "#player/ui/setup.js";

let forms = 0;

export function ask(store, data) {
  window.dash_clientside.set_props(store, { data: data && { ...data, language } });
}

/** Dash is slow to render, so the picture goes first. */
function afterNextFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export async function showForm(address) {
  await afterNextFrame();
  await loadScripts(
    setup.lateScripts.form,
    tr("Loading the options"),
    tr("Loading the options failed. Is the skviz server still running?"),
  );
  // The count makes Dash render it again after a refused change, when the address is the same.
  forms += 1;
  ask("form-request", { address, serial: forms });
}

function asText(value) {
  return String(value ?? "");
}

/** Calls `follow` with a link for each change that the user makes in the form. */
export function connectForm(follow) {
  // What each control showed last. That is not the run's value while a change is loading.
  let seen = { serial: 0 };

  function formChanged(values, ids, form) {
    if (!form) return;
    if (seen.serial !== form.serial) seen = { serial: form.serial, values: new Map() };
    const set = {};
    for (const [place, { option }] of ids.entries()) {
      const control = form.controls[option];
      // A switch is a list of one tick.
      const value = Array.isArray(values[place]) ? values[place].length > 0 : values[place];
      if (!control || asText(value) === (seen.values.get(option) ?? asText(control.value))) {
        continue;
      }
      seen.values.set(option, asText(value));
      for (const name of control.clears) set[name] = null;
      set[option] = value === "" || String(value) === String(control.unset) ? null : value;
    }
    if (Object.keys(set).length) follow({ set });
  }

  window.dash_clientside ??= {};
  window.dash_clientside.skviz = { formChanged };
}
