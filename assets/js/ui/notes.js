// Bookmarks and notes on steps and nodes. A bookmark is a note without text.

import { NO_NODE } from "#player/state/scene.js";
import { plain, tr } from "#player/state/words.js";
import { byId, dialog, element, fill, link } from "#player/ui/dom.js";

const LONGEST_NOTE = 20_000;

function variantFor(player, target) {
  return player.page.variants[target.split(":")[0]];
}

function noteOn(player, target) {
  return player.notes.find(
    (note) => note.target === target && note.variant === variantFor(player, target),
  );
}

async function save(player, note, method) {
  player.notes = await player.backend.saveNote(note, method);
  player.emit("notes");
}

/** The selected node, or else the step. */
export function currentTarget(player) {
  return player.selectionLeads && player.selectedNode !== NO_NODE
    ? player.selection
    : `step:${player.step}`;
}

export function toggleBookmark(player, target) {
  const note = noteOn(player, target);
  // One key press must not lose what someone wrote.
  if (note?.text) return editNote(player, target);
  return save(player, { target, variant: variantFor(player, target) }, note ? "DELETE" : "PUT");
}

export function editNote(player, target, note = noteOn(player, target)) {
  const place = { target, variant: note?.variant ?? variantFor(player, target) };
  const text = element(
    "textarea",
    { rows: 6, maxlength: LONGEST_NOTE, "aria-label": tr("Note") },
    note?.text,
  );
  const finish = (method) => async () => {
    await save(player, { ...place, text: text.value }, method);
    box.close();
  };
  const buttons = [
    element("button.button.primary", { onclick: finish("PUT") }, tr("Save")),
    element("button.button", { onclick: () => box.close() }, tr("Cancel")),
    note && element("button.button", { onclick: finish("DELETE") }, tr("Remove")),
  ];
  const heading = element("h2", {}, tr("Note on {0}", nameOf(player, place)));
  const box = dialog(
    "note-editor",
    element("div", {}, heading, text, element("div.buttons", {}, buttons)),
  );
  // What was typed survives a reload, or the closing of the tab.
  const rescue = () => {
    if (text.value !== (note?.text ?? "")) finish("PUT")();
  };
  window.addEventListener("beforeunload", rescue);
  box.addEventListener("close", () => window.removeEventListener("beforeunload", rescue));
  text.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && finish("PUT")(),
  );
}

export function noteTools(player, target, ...others) {
  const note = noteOn(player, target);
  const tool = (label, action) =>
    element("a.needs-server", { href: "#", onclick: () => action(player, target) }, label);
  const tools = [
    !note?.text && tool(note ? tr("★ Bookmarked") : tr("☆ Bookmark"), toggleBookmark),
    tool(note?.text ? tr("Edit note") : tr("Add note"), editNote),
  ];
  return [note?.text && element("p.note", {}, note.text), element("div.tools", {}, others, tools)];
}

function isCurrent(player, note) {
  return note.variant === variantFor(player, note.target);
}

function nameOf(player, note) {
  const node = isCurrent(player, note) ? player.scene.nodeOf(note.target) : NO_NODE;
  if (node !== NO_NODE) return player.scene.boxes[node].name;
  const key = note.target.slice(note.target.indexOf(":") + 1);
  return note.target.startsWith("step:") ? tr("step {0}", key) : tr("node {0}", key);
}

function noteRow(player, note) {
  const { scene } = player;
  const step = note.target.startsWith("step:")
    ? Number(note.target.slice("step:".length))
    : undefined;
  const target = step === undefined ? { select: note.target } : { step };
  const here = isCurrent(player, note);
  const elsewhere = here ? {} : { settings: note.variant || player.page.variants.plain };
  const about =
    here && scene.steps[step] ? plain(scene.words.cells(scene.steps[step].phrase)[1]) : "";
  const other = here
    ? ""
    : tr("under other settings: {0}", decodeURIComponent(note.variant) || tr("as recorded"));
  const edit = element(
    "a.needs-server",
    { href: "#", onclick: () => editNote(player, note.target, note) },
    tr("Edit"),
  );
  return element(
    "tr",
    {},
    element("td.nowrap", {}, link({ ...target, ...elsewhere }, `★ ${nameOf(player, note)}`)),
    element("td.muted", {}, about, other),
    element("td.note-text", {}, note.text),
    element("td.number", {}, edit),
  );
}

export function mountNotes(player) {
  player.on("load whole notes", () => {
    const rows = player.notes.map((note) => noteRow(player, note));
    const empty = element(
      "p.empty",
      {},
      tr("No bookmarks yet. M bookmarks the step or the selected node, and Shift+M adds a note."),
    );
    fill(byId("notes"), rows.length ? element("table.list.wide", {}, rows) : empty);
  });
}
