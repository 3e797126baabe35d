// The player owns the cursor: the step, the selection, the open tab and the breakpoints.
// The parts of the page listen to it, and it asks a backend (a server, or the exported page's own
// data) for whatever the scene does not hold.

import { hitTest, sameBreakpoint } from "#player/state/breakpoints.js";
import { Frame } from "#player/state/frame.js";
import { NO_NODE } from "#player/state/scene.js";
import { seek } from "#player/state/seek.js";

const SETTLE_MS = 150;
/** A long run's steps take a second to make and read, which would hold up a what-if. */
const STEPS_AFTER_MS = 1500;
const PLAY_MS = 350;
/** The parts of a link that lead to another run. */
const OTHER_RUN = ["set", "add", "open", "settings"];

export class Player {
  scene = null;
  page = null;
  frame = null;
  selection = "";
  /** {selection, html, spotlight} for the selection or, where the view asks, the step's node. */
  details = null;
  /** Whether the selection changed more recently than the step. */
  selectionLeads = false;
  tab = "";
  breakpoints = [];

  #listeners = new Map();
  #settling = 0;
  #playing = 0;
  #detailsAsked = 0;
  #completing = null;
  #completeTimer = 0;

  constructor(backend) {
    this.backend = backend;
  }

  /** Events: load, whole (a long run's steps have come), step, select, details, settle, tab, board,
   * breakpoints, play; and from the parts of the page: notes, action, theme, dock, view, draw,
   * paint (the stage may be drawn on), layout (boxes have moved) and trail.
   * Also: link (the address is needed now), jump (a link is about to change the step),
   * and hit (these breakpoints have stopped the run). */
  on(events, listener) {
    for (const event of events.split(" ")) {
      this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
    }
  }

  emit(event, detail = {}) {
    for (const listener of this.#listeners.get(event) ?? []) listener(detail);
  }

  get step() {
    return this.frame.number;
  }

  get notes() {
    return this.page.notes;
  }

  get selectedNode() {
    return this.scene.nodeOf(this.selection);
  }

  get isPlaying() {
    return this.#playing !== 0;
  }

  get spotlight() {
    const chosen = this.selectionLeads ? this.details?.spotlight : null;
    return chosen ?? this.frame.step.spotlight;
  }

  /** Show a run. What `place` leaves open, the view's opening decides. */
  load(scene, page, place) {
    this.pause();
    const { opening } = page;
    const isNewScene = scene !== this.scene;
    Object.assign(this, { scene, page, details: null });
    this.frame = new Frame(scene, scene.within(place.step ?? opening.step));
    const isOpening = this.step === scene.within(opening.step);
    this.selection = place.selection ?? (isOpening ? opening.selection : "");
    this.selectionLeads = Boolean(this.selection);
    this.tab = place.tab ?? page.tabs[0].key;
    this.breakpoints = place.breakpoints ?? [];
    this.emit("load", place);
    const opensOnIt =
      opening.reveals_selection && this.selection === opening.selection && !place.viewport;
    this.#fetchDetails({ reveal: Boolean(place.reveal || opensOnIt) });
    this.emit("settle");
    if (isNewScene) this.#completing = null;
    this.#completeSoon();
  }

  /** Do what needs all the steps: at once or, in the order of asking, when they have come. */
  withSteps(action) {
    const { scene } = this;
    if (scene.isWhole) return action();
    this.#completing ??= this.#complete();
    return this.#completing.then(() => scene === this.scene && action());
  }

  goTo(number) {
    const step = this.scene.within(number);
    // What was selected about the result would be out of place beside an earlier state.
    const leavesSelection = this.selection && this.selectedNode === NO_NODE;
    if (leavesSelection && step !== this.step) {
      this.selection = "";
      this.details = null;
      this.emit("select");
    }
    if (step !== this.step) this.selectionLeads = false;
    this.frame = new Frame(this.scene, step);
    this.emit("step");
    this.#settleSoon();
  }

  stepBy(amount) {
    this.goTo(Math.max(0, this.step + amount));
  }

  select(selection) {
    this.selection = selection;
    this.selectionLeads = Boolean(selection);
    this.details = null;
    this.emit("select");
    this.#fetchDetails({ reveal: true });
    this.#settleSoon();
  }

  openTab(key) {
    this.tab = key;
    if (key === "steps") this.withSteps(() => {});
    this.emit("tab");
    this.#settleSoon();
  }

  /** Follow a link, whose parts skviz/views/base.py lists. */
  follow(link) {
    this.pause();
    if (OTHER_RUN.some((part) => link[part] !== undefined)) {
      this.backend.navigate(link);
      return;
    }
    if (link.step !== undefined && !this.scene.has(link.step)) {
      this.withSteps(() => this.follow(link));
      return;
    }
    if (link.step !== undefined && this.scene.within(link.step) !== this.step) this.emit("jump");
    if (link.tab !== undefined) this.openTab(link.tab);
    if (link.step !== undefined) this.goTo(link.step);
    if (link.node !== undefined) this.select(this.scene.selectionOf(link.node));
    else if (link.select !== undefined) this.select(link.select);
    if (link.board !== undefined) this.emit("board", this.scene.boards[link.board]);
  }

  hasBreakpoint(breakpoint) {
    return this.breakpoints.some((other) => sameBreakpoint(breakpoint, other));
  }

  toggleBreakpoint(breakpoint) {
    const others = this.breakpoints.filter((other) => !sameBreakpoint(breakpoint, other));
    this.breakpoints = this.hasBreakpoint(breakpoint) ? others : [...others, breakpoint];
    this.emit("breakpoints");
    this.#settleSoon();
  }

  /** Run to the next breakpoint in that direction or, as debuggers do, to the end. */
  continue(direction) {
    const hit = seek(this.scene, this.step, direction, hitTest(this.scene, this.breakpoints));
    this.goTo(hit ?? (direction > 0 ? this.scene.lastStep : 0));
    if (hit !== null) this.#reportHit();
  }

  play() {
    if (this.step === this.scene.lastStep) this.goTo(0);
    this.#playing = setInterval(() => {
      this.stepBy(1);
      const isHit = hitTest(this.scene, this.breakpoints)(this.frame.step);
      if (isHit) this.#reportHit();
      if (isHit || this.step === this.scene.lastStep) this.pause();
    }, PLAY_MS);
    this.emit("play");
  }

  pause() {
    if (!this.isPlaying) return;
    clearInterval(this.#playing);
    this.#playing = 0;
    this.emit("play");
  }

  /** Fetch the details again, because background work may have changed them. */
  refreshDetails() {
    return this.#fetchDetails({ reveal: false });
  }

  #reportHit() {
    const hasFired = (breakpoint) => hitTest(this.scene, [breakpoint])(this.frame.step);
    this.emit("hit", this.breakpoints.filter(hasFired));
  }

  /** Fetch the steps unasked, once the reader is not waiting for another run. */
  #completeSoon() {
    clearTimeout(this.#completeTimer);
    if (this.scene.isWhole) return;
    this.#completeTimer = setTimeout(() => {
      if (this.backend.isLoading) this.#completeSoon();
      else this.withSteps(() => {});
    }, STEPS_AFTER_MS);
  }

  async #complete() {
    const { scene } = this;
    const data = await this.backend.steps().catch((refusal) => {
      // The next move tries again.
      if (scene === this.scene) this.#completing = null;
      throw refusal;
    });
    if (scene !== this.scene) return;
    scene.readSteps(data);
    this.frame = new Frame(scene, this.step);
    this.emit("whole");
  }

  #settleSoon() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      const isStale = !this.selection && this.#subject() !== (this.details?.selection ?? "");
      if (isStale) this.refreshDetails();
      this.emit("settle");
    }, SETTLE_MS);
  }

  #subject() {
    const { node } = this.frame.step;
    const followsStep = this.page.opening.details_follow_step && node !== NO_NODE;
    return this.selection || (followsStep ? this.scene.selectionOf(node) : "");
  }

  async #fetchDetails({ reveal }) {
    const asked = ++this.#detailsAsked;
    const selection = this.#subject();
    const found = selection ? await this.backend.details(selection) : null;
    if (asked !== this.#detailsAsked || selection !== this.#subject()) return;
    this.details = found && { selection, ...found };
    this.emit("details", { reveal });
  }
}
