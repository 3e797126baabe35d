// Bookmarks and notes on steps and nodes. A bookmark is a note without text.

import { NO_NODE } from "#player/state/scene.js";
import { plain, tr } from "#player/state/words.js";
import { byId, dialog, element, fill, link } from "#player/ui/dom.js";
import { notify } from "#player/ui/notices.js";

const LONGEST_NOTE = 20_000;

function notesOn(player, target) {
  return player.notes.filter((note) => note.isHere && note.target === target);
}

function newNote(player, target) {
  const variant = player.page.variants[target.split(":")[0]];
  return { target, variant, text: "", isHere: true };
}

function action(label, onclick) {
  return element("a.needs-server", { href: "#", onclick }, label);
}

async function remove(store, note) {
  if (!(await store.remove(note))) {
    notify("info", tr("That note has been changed elsewhere, so it was not removed."));
  } else if (note.text) {
    const restore = () => store.put(note).then(notice.close);
    const notice = notify(
      "info",
      tr("The note is removed."),
      " ",
      action(tr("Restore it"), restore),
    );
  }
}

/** The selected node, or else the step. */
export function currentTarget(player) {
  return player.selectionLeads && player.selectedNode !== NO_NODE
    ? player.selection
    : `step:${player.step}`;
}

export function toggleBookmark(player, target) {
  const notes = notesOn(player, target);
  // One key press must not lose what someone wrote.
  if (notes.some((note) => note.text)) return writeOn(player, target);
  const store = player.backend.noteStore();
  return notes.length ? remove(store, notes[0]) : store.put(newNote(player, target));
}

/** Edit the latest note there, or begin the first. */
export function writeOn(player, target) {
  const notes = notesOn(player, target);
  editNote(player, notes.findLast((note) => note.text) ?? notes[0] ?? newNote(player, target));
}

function editNote(player, note) {
  // Taken now, since Back may change the run beneath the editor.
  const store = player.backend.noteStore();
  const attributes = { rows: 6, maxlength: LONGEST_NOTE, "aria-label": tr("Note") };
  const text = element("textarea", attributes, note.text);
  const isChanged = () => text.value !== note.text;

  async function save() {
    const isAsAsked = await store.put({ ...note, text: text.value });
    box.close();
    if (!isAsAsked) notify("info", tr("That note was also changed elsewhere. Both are kept."));
  }

  const button = (name, onclick, label) => element(`button.button.${name}`, { onclick }, label);
  const buttons = [
    button("primary", save, tr("Save")),
    button("", () => box.close(), tr("Cancel")),
    note.id && button("", () => remove(store, note).then(() => box.close()), tr("Remove")),
  ];
  const heading = element("h2", {}, tr("Note on {0}", nameOf(player, note)));
  const body = element("div", {}, heading, text, element("div.buttons", {}, buttons));
  const box = dialog("note-editor", body);
  // What was typed survives Esc, a reload, and the closing of the tab. Only Cancel drops it.
  const rescue = () => isChanged() && save();
  window.addEventListener("beforeunload", rescue);
  box.addEventListener("close", () => window.removeEventListener("beforeunload", rescue));
  box.addEventListener("keydown", (event) => {
    const isSubmit = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (!(isSubmit || (event.key === "Escape" && isChanged()))) return;
    event.preventDefault();
    save();
  });
}

export function noteTools(player, target, ...others) {
  const notes = notesOn(player, target);
  const written = notes.filter((note) => note.text);
  const shown = written.map((note) => [
    element("p.note", {}, note.text),
    element(
      "div.tools.of-note",
      {},
      action(tr("Edit note"), () => editNote(player, note)),
    ),
  ]);
  const bookmark = notes.length ? tr("★ Bookmarked") : tr("☆ Bookmark");
  const next = notes.find((note) => !note.text) ?? newNote(player, target);
  const tools = [
    !written.length && action(bookmark, () => toggleBookmark(player, target)),
    action(tr("Add note"), () => editNote(player, next)),
  ];
  return [shown, element("div.tools", {}, others, tools)];
}

function nameOf(player, note) {
  const node = note.isHere ? player.scene.nodeOf(note.target) : NO_NODE;
  if (node !== NO_NODE) return player.scene.boxes[node].name;
  const key = note.target.slice(note.target.indexOf(":") + 1);
  return note.target.startsWith("step:") ? tr("step {0}", key) : tr("node {0}", key);
}

/** The step's headline, or the settings that the note belongs to. */
function contextOf({ scene }, note, step) {
  if (note.isHere) {
    return scene.steps[step] && plain(scene.words.cells(scene.steps[step].phrase)[1]);
  }
  const settings = [...new URLSearchParams(note.variant)].map((pair) => pair.join("="));
  return tr("under other settings: {0}", settings.join(", ") || tr("as recorded"));
}

function noteRow(player, note) {
  const step = note.target.startsWith("step:") ? Number(note.target.split(":")[1]) : undefined;
  const target = step === undefined ? { select: note.target } : { step };
  const elsewhere = note.isHere
    ? {}
    : { settings: note.variant || player.page.variants.plain, visit: true };
  return element(
    "tr",
    {},
    element("td.nowrap", {}, link({ ...target, ...elsewhere }, `★ ${nameOf(player, note)}`)),
    element("td.muted", {}, contextOf(player, note, step)),
    element("td.note-text", {}, note.text),
    element(
      "td.number",
      {},
      action(tr("Edit"), () => editNote(player, note)),
    ),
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
