// The start screen. It lies over the run that is open, which a bad file therefore cannot disturb.

import { getJson, withProgress } from "#player/app/http.js";
import { chosenFiles, droppedFiles, upload } from "#player/app/upload.js";
import { tr } from "#player/state/words.js";
import { byId, element, showPanel } from "#player/ui/dom.js";
import { dismissNotices } from "#player/ui/notices.js";

export class StartScreen {
  /** Whether what is opened next is to be compared with the run beneath. */
  isForComparing = false;

  /** `onOpened` gets the address of what was uploaded. */
  constructor(onOpened) {
    this.onOpened = onOpened;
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
    document.addEventListener("change", async ({ target }) => {
      if (!target.matches("#start input[type=file]")) return;
      const files = chosenFiles(target.files);
      target.value = "";
      if (files.length) await this.#send(files);
    });
  }

  get isShown() {
    return document.body.classList.contains("at-start");
  }

  async show({ canReturn, forComparing = false }) {
    const { html } = await getJson("start");
    const panel = element("div");
    const label = forComparing
      ? tr("Choose what to compare with, or go back (Esc)")
      : tr("Back to the open run (Esc)");
    const back = element("a.back", { href: "#", "data-command": "dismiss" }, `← ${label}`);
    showPanel(panel, html);
    byId("start").replaceChildren(...(canReturn ? [back] : []), panel);
    this.isForComparing = forComparing;
    this.#cover(true);
  }

  /** Put the listed dumps into groups of identical ones. */
  async groupDumps() {
    const html = await withProgress(tr("Comparing"), (watched) => getJson("groups", {}, watched()));
    showPanel(byId("dump-list"), html);
  }

  hide() {
    this.isForComparing = false;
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
    await this.onOpened(await upload(files, new RegExp(wanted)));
  }
}
