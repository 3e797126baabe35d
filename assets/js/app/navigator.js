// Moves between runs. The query string says which run; it changes only once that run has loaded.

import { showForm } from "#player/app/dash.js";
import { call, getJson, withProgress } from "#player/app/http.js";
import { askFor } from "#player/app/missing.js";
import { dumpOf, rebased, withSettings } from "#player/state/address.js";
import { Scene } from "#player/state/scene.js";
import { matchingStep } from "#player/state/seek.js";
import { tr } from "#player/state/words.js";
import { showPanel } from "#player/ui/dom.js";
import { placeToOpen } from "#player/ui/location.js";
import { dismissNotices, notify } from "#player/ui/notices.js";

/** Both at once, since the server makes them from one replay. A long run's scene is only its ending,
 * unless it must be `whole`. */
export function fetchRun(address, whole = false) {
  return withProgress(tr("Opening"), (watched) =>
    Promise.all([
      getJson("page", { address }, watched()),
      getJson("scene", { address, whole }, watched()),
    ]),
  );
}

export function fetchSteps(address) {
  return withProgress(tr("Loading the steps"), (watched) =>
    getJson("steps", { address }, watched()),
  );
}

export class Navigator {
  /** That of the run on show. */
  address = "";
  /** That of the latest run asked for, until it has come. */
  #loading = "";

  constructor(player, stage, start) {
    Object.assign(this, { player, stage, start });
  }

  get isCurrent() {
    return Boolean(this.address) && location.search.slice(1) === this.address;
  }

  /** Open what the address bar says: at the start, and after Back. */
  async restore(fetching) {
    const address = location.search.slice(1);
    if (!address) return this.showStart();
    this.#loading = "";
    if (address === this.address) return this.start.hide();
    return this.#open(address, fetching, (_scene, page) => placeToOpen(page));
  }

  showStart(forComparing = false) {
    return this.start.show({ canReturn: Boolean(this.address), forComparing });
  }

  /** From the start screen, back to the run beneath it. */
  return() {
    if (!this.isCurrent) history.pushState(null, "", `?${this.address}`);
    this.start.hide();
    this.player.emit("view");
  }

  /** Follow a link that leads to another run. */
  async go(link) {
    if (link.open && this.start.isForComparing) {
      await this.go({ set: { versus: link.open }, tab: "compare" });
      return;
    }
    const isNewGraph = link.open !== undefined || link.afresh;
    const target = this.#targetOf(link);
    const stays = !isNewGraph && link.step === undefined;
    const staysEarly = stays && this.player.step < this.player.scene.lastStep;
    await this.#open(target, fetchRun(target, staysEarly), (scene, page) => {
      const place = isNewGraph ? { ...page.place } : this.#samePlace(scene);
      if (link.step !== undefined) {
        Object.assign(place, { step: link.step, selection: "", viewport: null, anchor: null });
      }
      if (link.select !== undefined) Object.assign(place, { selection: link.select, reveal: true });
      if (link.node !== undefined) {
        Object.assign(place, { selection: scene.selectionOf(link.node), reveal: true });
      }
      if (link.afresh) place.tab = this.player.tab;
      return { ...place, tab: link.tab ?? place.tab };
    });
    if (link.board !== undefined) this.player.follow({ board: link.board });
  }

  forgetDraft() {
    dismissNotices("info");
    return call("draft", { address: this.address }, { method: "DELETE" });
  }

  #targetOf({ open, settings, set = {} }) {
    const dump = dumpOf(this.address);
    if (open !== undefined) return withSettings(open, set);
    if (settings !== undefined) return withSettings(settings, { dump });
    return rebased(
      set,
      this.address,
      dumpOf(this.#loading) === dump ? this.#loading : this.address,
    );
  }

  #samePlace(scene) {
    const { player } = this;
    const isNode = player.selection.startsWith("node:");
    return {
      step: matchingStep(player.scene, player.step, scene),
      selection: isNode ? player.selection : player.selection ? null : "",
      tab: player.tab,
      breakpoints: player.breakpoints,
      anchor: this.stage.anchor(),
    };
  }

  async #open(address, fetching, placeIn) {
    this.#loading = address;
    const answer = await this.#read(address, fetching, placeIn).catch((refusal) =>
      this.#recover(address, refusal),
    );
    if (!answer || address !== this.#loading) return;
    this.#loading = "";
    const { page, scene, place } = answer;
    const isNewDump = dumpOf(address) !== dumpOf(this.address);
    const hasDroppedEdits = !isNewDump && this.player.page.hasEdits && !page.hasEdits;
    this.player.emit("link");
    if (location.search.slice(1) !== address) history.pushState(null, "", `?${address}`);
    this.address = location.search.slice(1);
    this.start.hide();
    dismissNotices("error", "info");
    // The keys go back to the player, unless the user has gone on to the next field.
    if (!document.activeElement.matches("#controls [type=text]")) document.activeElement.blur();
    this.player.load(scene, page, place);
    showForm(address);
    if (page.draft && isNewDump) showPanel(notify("info").body, page.draft);
    if (page.hasEdits) await call("draft", { address }, { method: "PUT" });
    else if (hasDroppedEdits && !address.includes("versus=")) await this.forgetDraft();
  }

  /** A long run's ending is enough to open it at its result. Any other step needs them all. */
  async #read(address, fetching, placeIn) {
    const [page, data] = await (fetching ?? fetchRun(address));
    if (address !== this.#loading) return null;
    const scene = new Scene(data);
    const place = placeIn(scene, page);
    if (scene.has(place.step ?? page.opening.step)) return { page, scene, place };
    scene.readSteps(await fetchSteps(address));
    return { page, scene, place: placeIn(scene, page) };
  }

  async #recover(address, refusal) {
    if (address === this.#loading) this.#loading = "";
    if (this.address) showForm(this.address);
    else await this.showStart();
    if (!refusal.missing?.length) throw refusal;
    askFor(refusal.missing, (values) => this.go({ open: withSettings(address, values) }));
  }
}
