// Keeps B with A: one camera, the matching step, and the same node selected.

import { A, B } from "#player/sides/match.js";
import { NO_NODE } from "#player/state/scene.js";

/** The closest that shows all that matters is taken. Below the last, labels are hard to read. */
const ZOOMS = [1, 0.85, 0.72];
const MARGIN = 60;

export class Tandem {
  /** Null while one side is shown alone. */
  match = null;
  /** How much further down B's view is, since twins may stand on different rows. */
  #drop = 0;
  #isMoving = false;

  constructor(stages) {
    this.stages = stages;
    const [a, b] = stages.map((stage) => stage.player);
    this.players = [a, b];
    const paired = (action) => () => this.match && !this.#isMoving && action();
    a.on(
      "step whole",
      paired(() => this.follow()),
    );
    b.on(
      "whole",
      paired(() => this.follow()),
    );
    a.on(
      "select",
      paired(() => this.follow()),
    );
    a.on(
      "draw",
      paired(() => this.#together(() => this.#shareView())),
    );
    b.on(
      "view",
      paired(() => this.#takeView()),
    );
    a.on("theme", () => b.emit("theme"));
  }

  /** Bring B to A's step and selection. */
  follow() {
    const [a, b] = this.players;
    this.#together(() => {
      const step = this.match.stepInB(a.step);
      const twin = this.match.twin(A, a.selectedNode);
      const selection = twin === NO_NODE ? "" : b.scene.selectionOf(twin);
      if (step !== b.step) b.goTo(step);
      if (selection !== b.selection) b.select(selection);
      const isSelection = a.selectionLeads && twin !== NO_NODE;
      if (isSelection) this.#level(a.scene.shown(a.selectedNode), b.scene.shown(twin));
      else this.#level(a.frame.focus, b.frame.focus);
    });
  }

  /** Show a stretch of the model whole if that leaves it readable, and else its `spot`. */
  show({ left, right, spot, parts }) {
    this.#together(() => {
      this.stages[A].move((camera) => {
        const { hasLanes, lastRow } = camera.geometry;
        const fits = (zoom) => (right - left + 2 * MARGIN) * zoom <= camera.projection.width;
        for (const zoom of ZOOMS) {
          camera.centre(fits(zoom) ? { x: (left + right) / 2, y: spot.y } : spot, zoom);
          const hasAllLanes = camera.projection.y(lastRow) <= camera.projection.lastY + 1;
          if (fits(zoom) && (hasLanes ? hasAllLanes : zoom < 1)) break;
        }
      });
      this.#level(parts[A].boxes[0], parts[B].boxes[0]);
    });
  }

  /** Show the nodes of both sides' steps. */
  showSteps() {
    const [ours, theirs] = this.players.map(({ frame }) => (frame.focus ? [frame.focus] : []));
    const boxes = [...ours, ...theirs];
    if (!boxes.length) return;
    const xs = boxes.map((box) => box.x);
    const parts = [{ boxes: ours }, { boxes: theirs }];
    this.show({ left: Math.min(...xs), right: Math.max(...xs), spot: boxes[0], parts });
  }

  /** B's view goes as far down as A's, unless B's box would then be out of sight. */
  #level(ours, theirs) {
    if (ours && theirs) this.#drop = 0;
    this.#shareView();
    if (!ours || !theirs) return;
    const { projection } = this.stages[B].camera;
    const { y, height } = projection.rectOf(theirs);
    if (y >= projection.top && y + height <= projection.bottom) return;
    this.#drop = theirs.y - ours.y;
    this.#shareView();
  }

  #shareView() {
    const { x, y, zoom } = this.stages[A].camera.projection.view;
    this.stages[B].move((camera) => camera.look({ x, y: y + this.#drop, zoom }));
  }

  /** The reader has moved B. Rows that A does not have are reached by a greater drop. */
  #takeView() {
    const { x, y, zoom } = this.stages[B].camera.projection.view;
    this.#together(() => {
      this.stages[A].move((camera) => camera.look({ x, y: y - this.#drop, zoom }));
      this.#drop = y - this.stages[A].camera.projection.view.y;
    });
  }

  /** What either side does meanwhile is not passed on to the other. */
  #together(action) {
    this.#isMoving = true;
    try {
      action();
    } finally {
      this.#isMoving = false;
    }
  }
}
