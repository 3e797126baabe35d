// The strip above the stage: the whole model, with a frame around the part that the stage shows.
// A model with groups is shown as it ends up, and any other as it stands at the step.

import { drawBlocks, drawSpecks } from "#player/canvas/far.js";
import { Brush } from "#player/canvas/paint.js";
import { clamp } from "#player/canvas/projection.js";
import { Frame } from "#player/state/frame.js";
import { tr } from "#player/state/words.js";

const LEFT = 96;
const MARGIN = 7;
const TALLEST_ROW = 9;
const LEAST_WINDOW = 6;

export class Overview {
  #canvas;
  #backdrop = document.createElement("canvas");

  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** The backdrop takes time in proportion to the model, so it is not drawn for every step. */
  prepare(geometry, frame, palette) {
    this.size = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    if (!this.size.width) return;
    const { scene, left, right, firstRow, lastRow, rowGap } = geometry;
    const zoom = (this.size.width - LEFT) / (right - left);
    const room = this.size.height - 2 * MARGIN;
    const yScale = Math.min(room / (lastRow - firstRow + rowGap), TALLEST_ROW / rowGap);
    const laneHeight = rowGap * yScale;
    this.scale = {
      left: LEFT,
      right: this.size.width,
      zoom,
      yScale,
      laneHeight,
      x: (x) => LEFT + (x - left) * zoom,
      y: (y) => MARGIN + laneHeight / 2 + (y - firstRow) * yScale,
      pointAt: (x, y) => ({ x: left + (x - LEFT) / zoom, y: firstRow + (y - MARGIN) / yScale }),
    };
    const brush = new Brush(this.#backdrop, this.size, palette);
    brush.text(tr("Model"), 16, this.size.height / 2);
    const bands = scene.finalBands.map((band) => ({ band, shape: geometry.shapeOf(band) }));
    drawBlocks(brush, this.scale, bands);
    drawSpecks(
      brush,
      this.scale,
      geometry,
      bands.length ? new Frame(scene, scene.lastStep) : frame,
    );
  }

  draw({ projection, frame }, palette) {
    const { size, scale } = this;
    if (!size.width) return;
    const brush = new Brush(this.#canvas, size, palette);
    brush.context.drawImage(this.#backdrop, 0, 0, size.width, size.height);
    const x = Math.max(LEFT, scale.x(projection.sceneX(projection.left)));
    const right = Math.min(size.width - 1, scale.x(projection.sceneX(projection.right)));
    const { firstRow, lastRow } = projection.geometry;
    const [topRow, bottomRow] = [
      projection.sceneY(projection.top),
      projection.sceneY(projection.bottom),
    ];
    const y = topRow <= firstRow ? 3 : clamp(scale.y(topRow), 3, size.height - 3 - LEAST_WINDOW);
    const bottom = bottomRow >= lastRow ? size.height - 3 : scale.y(bottomRow);
    const shown = {
      x,
      y,
      width: Math.max(LEAST_WINDOW, right - x),
      height: Math.max(LEAST_WINDOW, bottom - y),
    };
    if (frame.focus) brush.block(scale.x(frame.focus.x) - 1, 3, 2, size.height - 6, "link");
    brush.box(shown, { radius: 3, stroke: "ink", weight: 1.5 });
  }
}
