// One listener makes every panel's links work. skviz/views/base.py lists their attributes.

import { copyText } from "#player/ui/notices.js";

const LINK_PARTS = {
  step: Number,
  node: Number,
  select: String,
  tab: String,
  set: JSON.parse,
  add: JSON.parse,
  about: Number,
  visit: Boolean,
  open: String,
  settings: String,
};
const ACTIVE = [...Object.keys(LINK_PARTS), "copy", "action", "command", "export"]
  .map((part) => `[data-${part}]`)
  .join();

function linkOf({ dataset }) {
  const parts = Object.entries(LINK_PARTS).filter(([part]) => part in dataset);
  return Object.fromEntries(parts.map(([part, parse]) => [part, parse(dataset[part])]));
}

/** A form's link, with `{name}` in its settings replaced by what was typed into that field. */
function filledLink(form) {
  const fields = new FormData(form);
  const fillIn = (_, value) => {
    return typeof value === "string"
      ? value.replace(/\{(\w+)\}/g, (whole, name) => fields.get(name) ?? whole)
      : value;
  };
  const { set = "{}", add = "{}" } = form.dataset;
  return { ...linkOf(form), set: JSON.parse(set, fillIn), add: JSON.parse(add, fillIn) };
}

export function closeMenus(except) {
  const open = [...document.querySelectorAll("details.menu[open]")].filter(
    (menu) => !menu.contains(except),
  );
  for (const menu of open) menu.open = false;
  return open.length > 0;
}

export function listenToLinks(player, commands) {
  async function activate(source) {
    const { copy, action, command, export: suffix, table } = source.dataset;
    if (source.matches(".item")) closeMenus(null);
    if (copy !== undefined) await copyText(copy);
    else if (command) await commands[command].run(source.dataset);
    else if (suffix) await player.backend.export(suffix, table);
    else if (!action) player.follow(linkOf(source));
    else {
      await player.backend.act(action);
      player.emit("action");
      await player.refreshDetails();
    }
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest("a[href='#']")) event.preventDefault();
    const source = event.target.closest(ACTIVE);
    if (source && !source.matches("form")) activate(source);
  });
  document.addEventListener("keydown", (event) => {
    const isRow = event.target.matches(ACTIVE) && !event.target.matches("a, button, form");
    if (event.key === "Enter" && isRow) activate(event.target);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target.matches("[data-set], [data-add]")) player.follow(filledLink(event.target));
  });
  document.addEventListener("pointerdown", (event) => closeMenus(event.target));
}
