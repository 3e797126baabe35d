// Shows what the trail asks for. Every change of run or screen is an action on that one value.

import { BrowserHistory } from "#player/app/browser_history.js";
import { showForm } from "#player/app/dash.js";
import { Refusal, call } from "#player/app/http.js";
import { askFor } from "#player/app/missing.js";
import { fetchRun, matchingPlace, placeAfter, readRun } from "#player/app/runs.js";
import { completed, dumpOf, partOf, withSettings } from "#player/state/address.js";
import { formatPlace } from "#player/state/place.js";
import { advance, asked } from "#player/state/trail.js";
import { showPanel } from "#player/ui/dom.js";
import { placeOf, placeToOpen } from "#player/ui/location.js";
import { dismissNotices, notify } from "#player/ui/notices.js";

export class Navigator {
  /** That of the run that the player holds, which the start screen may cover. */
  address = "";
  #trail;
  #history = new BrowserHistory((id) => this.#arrive(id));
  /** The entry on screen. */
  #shown = null;
  /** Counts the requests, so that only the latest is shown. */
  #requests = 0;
  /** By entry: the link that led to it, and the place at which it was left. */
  #links = new Map();
  #places = new Map();

  constructor(player, stage, start) {
    Object.assign(this, { player, stage, start });
    this.#trail = this.#history.recover();
    player.on("jump", () => this.#markPlace());
  }

  /** Whether the address bar is about the run on screen. */
  get isCurrent() {
    return !this.isLoading && !this.start.isShown && this.#history.isSettled;
  }

  get isLoading() {
    return this.#shown?.id !== asked(this.#trail).id;
  }

  /** `fetching` is the first run, if the address bar has one. */
  begin(fetching) {
    this.#places.set(asked(this.#trail).id, location.hash);
    return this.#show(fetching);
  }

  /** Follow a link that leads to another run, or to the start screen. */
  go(link) {
    const first = this.start.isShown && partOf(this.#shown?.address, "for");
    if (first && dumpOf(link.open) && !link.set?.versus) {
      const versus = withSettings(link.open, { versus: null });
      return this.#follow({ open: first, set: { versus }, tab: "compare" });
    }
    return this.#follow(link);
  }

  can(type) {
    return advance(this.#trail, { type }) !== this.#trail;
  }

  /** `type` is `undo` or `redo`. */
  travel(type) {
    return this.can(type) && this.#move({ type });
  }

  /** `parts` may be `for`, a run to compare the choice with, and `groups`, a list to group. */
  showStart(parts = {}) {
    const comparing = this.start.isShown ? partOf(this.#shown?.address, "for") : null;
    return this.#follow({ open: withSettings("start=", { for: comparing, ...parts }) });
  }

  /** From the start screen, back to the run beneath it. */
  return() {
    return this.#follow({ open: this.address });
  }

  /** After these dumps were taken off the server. */
  forget(dumpIds) {
    const held = [this.address, partOf(this.address, "versus")].map(dumpOf);
    if (held.some((id) => dumpIds.includes(id))) this.address = "";
    return this.showStart({ for: null });
  }

  forgetDraft() {
    dismissNotices("info");
    return call("draft", { address: this.address }, { method: "DELETE" });
  }

  #follow(link) {
    this.#leave();
    this.#trail = advance(this.#trail, { type: "follow", link, shown: this.address });
    this.#links.set(asked(this.#trail).id, link);
    this.#history.push(this.#trail);
    return this.#show();
  }

  #move(action) {
    this.#leave();
    const before = this.#trail.index;
    this.#trail = advance(this.#trail, action);
    if (this.#trail.index === before) return undefined;
    this.#history.move(this.#trail.index - before, this.#trail);
    return this.#show();
  }

  /** The user has moved through the browser's history, or typed another fragment. */
  #arrive(id) {
    this.#rememberPlace();
    const visited = advance(this.#trail, { type: "visit", id });
    if (asked(visited).id === id) {
      this.#trail = visited;
    } else if (history.state === null) {
      const link = { open: location.search };
      this.#trail = advance(this.#trail, { type: "follow", link, shown: this.address });
      this.#history.adopt(this.#trail);
    } else {
      this.#trail = this.#history.recover();
      this.#places.clear();
      this.#links.clear();
    }
    const arrived = asked(this.#trail).id;
    if (!this.#places.has(arrived)) this.#places.set(arrived, location.hash);
    return this.#show();
  }

  /** Before a jump within the run, so that Back returns here. */
  #markPlace() {
    if (!this.isCurrent) return;
    this.#leave();
    this.#trail = advance(this.#trail, { type: "follow", link: {}, shown: this.address });
    this.#shown = asked(this.#trail);
    this.#history.push(this.#trail);
    this.player.emit("trail");
  }

  #leave() {
    this.player.emit("link");
    this.#rememberPlace();
  }

  #rememberPlace() {
    if (!dumpOf(this.#shown?.address)) return;
    this.#places.set(this.#shown.id, formatPlace(placeOf(this.player, this.stage)));
  }

  async #show(fetching) {
    const entry = asked(this.#trail);
    const request = ++this.#requests;
    const isLatest = () => request === this.#requests;
    this.player.emit("trail");
    try {
      if (dumpOf(entry.address)) await this.#showRun(entry, isLatest, fetching);
      else await this.#showStart(entry, isLatest);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      if (isLatest()) await this.#refused(entry, refusal);
    }
  }

  async #showStart(entry, isLatest) {
    const html = await this.start.fetch(partOf(entry.address, "groups"));
    if (!isLatest()) return;
    this.#shown = entry;
    this.start.show(html, Boolean(this.address), Boolean(partOf(entry.address, "for")));
  }

  async #showRun(entry, isLatest, fetching) {
    const { player } = this;
    const { id, address } = entry;
    const link = this.#places.has(id) ? null : (this.#links.get(id) ?? {});
    const placeIn = (scene, page) => this.#placeIn(entry, link, scene, page);
    if (address === this.address) {
      const { scene, page } = player;
      this.#shown = entry;
      this.start.hide();
      const place = placeIn(scene, page);
      if (!scene.has(place.step ?? page.opening.step)) await player.withSteps(() => {});
      if (isLatest()) this.#present(entry, link, { scene, page, place });
      return;
    }
    const staysEarly = link && link.open === undefined && link.step === undefined;
    const needsSteps = Boolean(staysEarly) && player.step < player.scene.lastStep;
    const answers = await (fetching ?? fetchRun(address, needsSteps, player.scene));
    const run = isLatest() && (await readRun(address, answers, placeIn));
    if (isLatest()) this.#present(entry, link, run);
  }

  /** `link` is null for an entry that has been on screen before. */
  #placeIn({ id, address }, link, scene, page) {
    const { player } = this;
    const isSameDump = dumpOf(address) === dumpOf(this.address);
    const isSameGraph = isSameDump && page.variants.node === player.page.variants.node;
    let place = page.place;
    if (!link) place = placeToOpen(page, this.#places.get(id));
    else if (isSameGraph) place = matchingPlace(player, this.stage, scene, link.about);
    else if (isSameDump) place = { ...place, tab: player.tab };
    if (isSameDump) {
      // Breakpoints are the reader's tools, and no part of the history.
      const holds = ({ kind }) => isSameGraph || kind !== "node";
      place = { ...place, breakpoints: player.breakpoints.filter(holds) };
    }
    return placeAfter(place, link ?? {}, scene);
  }

  #present(entry, link, { scene, page, place }) {
    const { player } = this;
    const isNewDump = dumpOf(entry.address) !== dumpOf(this.address);
    const isVisit = Boolean(this.#links.get(entry.id)?.visit);
    const isReset = link?.set && !isNewDump && player.page.hasEdits && !page.hasEdits;
    const isNewRun = entry.address !== this.address;
    this.address = entry.address;
    this.#shown = entry;
    this.start.hide();
    if (isNewRun) dismissNotices("error", "info");
    // The keys go back to the player, unless the user has gone on to the next field.
    if (!document.activeElement.matches("#controls [type=text]")) document.activeElement.blur();
    player.load(scene, page, place);
    showForm(this.address);
    if (link?.board !== undefined) player.follow({ board: link.board });
    if (!isNewRun) return;
    if (page.draft && (isNewDump || isVisit)) showPanel(notify("info").body, page.draft);
    // A look at the run of a note is no change, so the kept edits stay as they are.
    if (page.hasEdits && !isVisit) call("draft", { address: this.address }, { method: "PUT" });
    else if (isReset) this.forgetDraft();
  }

  /** Go back to what can be shown, and then say why, or ask for what is missing. */
  async #refused(entry, refusal) {
    const link = this.#links.get(entry.id);
    const isNew = link && !this.#places.has(entry.id) && entry === this.#trail.entries.at(-1);
    if (!this.#shown) {
      this.start.show(await this.start.fetch(), false, false);
    } else if (entry.id !== this.#shown.id) {
      await this.#move(isNew ? { type: "withdraw" } : { type: "visit", id: this.#shown.id });
    }
    if (!refusal.missing.length) throw refusal;
    askFor(refusal, (values) => {
      const open = completed(entry.address, values, refusal.isOfVersus);
      this.#follow({ open, tab: link?.tab });
    });
  }
}
