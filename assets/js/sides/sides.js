// Both sides of a comparison on the canvas, A above B, for as long as their tab is open.

import { Geometry } from "#player/canvas/geometry.js";
import { Differences } from "#player/sides/differences.js";
import { drawMarks } from "#player/sides/marks.js";
import { A, B, Match } from "#player/sides/match.js";
import { Pane } from "#player/sides/pane.js";
import { differenceSection, stepsSection } from "#player/sides/panel.js";
import { Tandem } from "#player/sides/tandem.js";
import { NO_NODE, Scene } from "#player/state/scene.js";
import { tr } from "#player/state/words.js";
import { byId, element, fill } from "#player/ui/dom.js";
import { notify } from "#player/ui/notices.js";

const TAB = "sides";

export class Sides {
  #cy;
  #pane = null;
  #tandem = null;
  #panel = element("div", { id: "sides-panel" });
  #labels = [element("div.side-label"), element("div.side-label")];
  /** By A's scene: the promise of its match, and of the way to B's steps. */
  #fetched = new WeakMap();
  #differences = null;
  #entering = null;
  #tabBefore = "";

  constructor(player, stage, cy) {
    Object.assign(this, { player, stage });
    this.#cy = cy;
    player.on("load", (place) => this.#update(place));
    player.on("tab", () => this.#update({}));
  }

  get commands() {
    const shown = (action) => async () => {
      await this.#open();
      if (this.#match) await action();
    };
    return {
      bothSides: { keys: ["v", "V"], help: tr("both sides, or one"), run: () => this.#toggle() },
      nextDifference: {
        keys: ["g"],
        help: tr("the next difference"),
        run: shown(() => this.#move(1)),
      },
      previousDifference: {
        keys: ["G"],
        help: tr("the previous difference"),
        run: shown(() => this.#move(-1)),
      },
      parting: { keys: ["p", "P"], help: tr("where they part"), run: shown(() => this.#part()) },
      besideRecorded: { run: () => this.#besideRecorded() },
    };
  }

  get #match() {
    return this.#tandem?.match ?? null;
  }

  #toggle() {
    const { player } = this;
    if (player.tab === TAB) player.openTab(this.#tabBefore || player.page.tabs[0].key);
    else this.#open();
  }

  #open() {
    const { player } = this;
    if (!player.page.tabs.some(({ key }) => key === TAB)) this.#besideRecorded();
    else if (player.tab !== TAB) player.openTab(TAB);
    return this.#entering;
  }

  #besideRecorded() {
    const { recorded } = this.player.page;
    if (recorded) this.player.follow({ set: { versus: recorded }, tab: TAB });
    else {
      notify("brief", tr("There is no other side. Try a what-if, or compare with another dump."));
    }
  }

  /** `place` is where a run has just been opened, if it has. */
  #update(place) {
    const { tab, scene } = this.player;
    if (tab !== TAB) this.#tabBefore = tab;
    if (tab === TAB && this.#match?.scenes[A] === scene) {
      this.#tandem.follow();
      this.#showPanel();
      return;
    }
    if (this.#match) this.#leave(place);
    this.#entering = tab === TAB ? this.#enter(place) : null;
  }

  async #fetch(scene) {
    const { sides, versus, steps } = await this.player.backend.sides();
    return { match: new Match([scene, new Scene(versus)], sides), steps };
  }

  async #enter(place) {
    const { player, stage } = this;
    const { scene } = player;
    if (!this.#fetched.has(scene)) this.#fetched.set(scene, this.#fetch(scene));
    const { match, steps } = await this.#fetched.get(scene).catch((refusal) => {
      this.#fetched.delete(scene);
      throw refusal;
    });
    if (player.scene !== scene || player.tab !== TAB || this.#match) return;

    if (!this.#pane) this.#mount();
    const anchor = place.anchor ?? stage.anchor();
    document.body.classList.add("both-sides");
    match.align();
    const bounds = sharedBounds(match.scenes);
    for (const each of match.scenes) each.bounds = bounds;
    player.emit("layout", { viewport: place.viewport, anchor });
    this.#pane.load(match.scenes[B], steps);
    const geometries = this.#tandem.stages.map(({ camera }) => camera.geometry);
    this.#differences = new Differences(match, geometries);
    this.#labels.forEach((label, side) =>
      fill(label, element("b", {}, "AB"[side]), match.names[side]),
    );
    stage.panes = this.#tandem.stages.map(({ part }, side) => ({
      part,
      label: `${"AB"[side]} · ${match.names[side]}`,
    }));
    this.#tandem.match = match;
    this.#tandem.follow();
    const isAtResult = player.step === scene.lastStep;
    if (place.viewport) stage.move(() => {});
    else if (isAtResult && this.#differences.list.length) this.#show(0);
    else if (!isAtResult) this.#tandem.showSteps();
    else stage.move((camera) => camera.fit());
    this.#showPanel();
  }

  #leave({ viewport, anchor = this.stage.anchor() }) {
    const match = this.#match;
    this.#tandem.match = null;
    this.stage.panes = [this.stage];
    match.release();
    match.scenes[A].bounds = null;
    document.body.classList.remove("both-sides");
    this.player.emit("layout", { viewport, anchor });
  }

  /** Most readers never compare, so B's stage is made when it is first needed. */
  #mount() {
    this.#pane = new Pane(this.#cy);
    this.#tandem = new Tandem([this.stage, this.#pane.stage]);
    byId("inspector").append(this.#panel);
    byId("stage").append(this.#labels[A]);
    byId("stage-b").append(this.#labels[B]);
    this.#tandem.players.forEach((player, side) => {
      player.on("step whole", () => this.#showPanel());
      player.on("paint", ({ brush, picture }) => {
        if (picture.scene !== this.#match?.scenes[side]) return;
        drawMarks(brush, picture, this.#differences.marked[side], this.#differences.current);
      });
    });
    this.player.on("select", () => this.#notice(A, this.player.selection));
    this.#pane.player.on("click", (link) => this.#clickInB(link));
  }

  /** Whatever is selected in A, or clicked in B, becomes the difference on show, if it has one. */
  #notice(side, selection) {
    if (!this.#match) return;
    const scene = this.#match.scenes[side];
    const node = scene.nodeOf(selection);
    const { marked, list } = this.#differences;
    const difference = marked[side].get(node === NO_NODE ? selection : scene.shown(node));
    if (!difference) return;
    this.#differences.place = list.indexOf(difference);
    this.stage.move(() => {});
    this.#showPanel();
  }

  /** The inspector has A's details, so a node or a group of B selects its twin. */
  #clickInB({ node, select }) {
    const [a, b] = this.#match.scenes;
    if (node !== undefined) {
      const twin = this.#match.twin(B, node);
      this.player.select(twin === NO_NODE ? "" : a.selectionOf(twin));
      this.#notice(B, b.selectionOf(node));
      return;
    }
    const band = b.finalBands.find(({ selection }) => selection === select);
    const members = band ? b.members.slice(band.low, band.high) : [];
    const twins = new Set(members.map((member) => this.#match.twin(B, member)));
    const holdsOne = ({ low, high }) => a.members.slice(low, high).some((each) => twins.has(each));
    this.player.select(a.finalBands.find(holdsOne)?.selection ?? "");
    this.#notice(B, select);
  }

  #move(direction) {
    const { list, place } = this.#differences;
    const next = place < 0 && direction < 0 ? list.length - 1 : place + direction;
    if (list[next]) this.#show(next);
    else if (direction > 0) notify("brief", tr("There is no later {0}.", tr("difference")));
    else notify("brief", tr("There is no earlier {0}.", tr("difference")));
  }

  #show(place) {
    const { player } = this;
    const difference = this.#differences.list[place];
    const { boxes, selections } = difference.parts[A];
    player.pause();
    // Groups are compared as they end up.
    if (difference.kind === "grouped") player.goTo(-1);
    player.select(boxes.length ? player.scene.selectionOf(boxes[0].index) : (selections[0] ?? ""));
    // The difference decides what is in view, and not the details that are on their way.
    player.refreshDetails();
    this.#differences.place = place;
    this.#tandem.show(difference);
    this.#showPanel();
  }

  async #part() {
    const match = this.#match;
    if (!match.parting) {
      notify("brief", tr("They make the same decisions."));
      return;
    }
    await Promise.all(this.#tandem.players.map((player) => player.withSteps(() => {})));
    if (match !== this.#match) return;
    this.player.follow({ step: match.parting[A], select: "" });
    this.#tandem.showSteps();
    byId("inspector").scrollTop = 0;
  }

  #showPanel() {
    const match = this.#match;
    if (!match) return;
    const frames = this.#tandem.players.map(({ frame }) => frame);
    fill(this.#panel, differenceSection(this.#differences, match), stepsSection(frames, match));
  }
}

/** With the same edges, both stages pan and zoom alike. */
function sharedBounds(scenes) {
  const [a, b] = scenes.map((scene) => new Geometry(scene));
  const across = { left: Math.min(a.left, b.left), right: Math.max(a.right, b.right) };
  const [firstRow, lastRow] = [Math.min(a.firstRow, b.firstRow), Math.max(a.lastRow, b.lastRow)];
  return a.hasLanes ? across : { ...across, firstRow, lastRow };
}
