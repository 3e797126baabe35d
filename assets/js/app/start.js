// The start screen. It lies over the run that is open, which a bad file therefore cannot disturb.

import { getJson, withProgress } from "#player/app/http.js";
import { chosenFiles, droppedFiles, upload } from "#player/app/upload.js";
import { tr } from "#player/state/words.js";
import { byId, element, fill, showPanel } from "#player/ui/dom.js";
import { dismissNotices } from "#player/ui/notices.js";

export class StartScreen {
  #isForComparing = false;

  /** `onOpened` gets the address of what was uploaded, and `openRun` gives that of the run on show. */
  constructor(onOpened, openRun) {
    this.onOpened = onOpened;
    this.openRun = openRun;
    const dragging = (isOver) => document.body.classList.toggle("dragging", isOver);
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      dragging(true);
    });
    document.addEventListener("dragleave", (event) => dragging(event.relatedTarget !== null));
    document.addEventListener("drop", async (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      dragging(false);
      await this.#send(await droppedFiles(event.dataTransfer));
    });
    document.addEventListener("paste", async ({ target, clipboardData }) => {
      const text = clipboardData.getData("text/plain");
      const isForField = target.closest?.("input, textarea, [contenteditable]");
      if (!text.trim() || isForField || this.isShown || !byId("attach")) return;
      await this.#send(chosenFiles([new File([text], "clipboard.log")]));
    });
    document.addEventListener("change", async ({ target }) => {
      if (!target.matches(":is(#start, #attach) input[type=file]")) return;
      const files = chosenFiles(target.files);
      target.value = "";
      if (files.length) await this.#send(files);
    });
  }

  get isShown() {
    return document.body.classList.contains("at-start");
  }

  /** `groups` names a list whose dumps are to be put into groups of identical ones. */
  async fetch(groups = null) {
    const label = groups === null ? tr("Opening") : tr("Comparing");
    const parameters = groups === null ? {} : { groups };
    return (await withProgress(label, (watched) => getJson("start", parameters, watched()))).html;
  }

  show(html, canReturn, isForComparing) {
    const panel = element("div");
    const label = isForComparing
      ? tr("Choose what to compare with, or go back (Esc)")
      : tr("Back to the open run (Esc)");
    const back = element("a.back", { href: "#", "data-command": "dismiss" }, `← ${label}`);
    showPanel(panel, html);
    fill(byId("start"), canReturn && back, panel);
    this.#isForComparing = isForComparing;
    this.#cover(true);
  }

  hide() {
    this.#isForComparing = false;
    this.#cover(false);
  }

  #cover(isShown) {
    document.body.classList.toggle("at-start", isShown);
    for (const covered of document.querySelectorAll("#answer-bar, main, #transport")) {
      covered.inert = isShown;
    }
  }

  async #send(files) {
    dismissNotices("error");
    const { wanted } = await getJson("start");
    const purpose = { wantsOne: this.#isForComparing, address: this.isShown ? "" : this.openRun() };
    await this.onOpened(await upload(files, new RegExp(wanted), purpose));
  }
}
