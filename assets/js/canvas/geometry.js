// The sizes of a scene, worked out once.

import { bisect } from "#player/state/spans.js";

const MARGIN = 18;
const LANE_GUTTER = 96;
const RULER_HEIGHT = 38;
const LONE_ROW_GAP = 96;

/** How far some boxes reach, in one pass, since a scene may have a hundred thousand. */
function measure(boxes) {
  if (!boxes.length) return { left: 0, right: 0, top: 0, bottom: 0, widest: 0, tallest: 0 };
  let [left, right, top, bottom, widest, tallest] = [
    Infinity,
    -Infinity,
    Infinity,
    -Infinity,
    0,
    0,
  ];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x - width / 2);
    right = Math.max(right, x + width / 2);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
    widest = Math.max(widest, width);
    tallest = Math.max(tallest, height);
  }
  return { left, right, top, bottom, widest, tallest };
}

export const leftOf = (box) => box.x - box.width / 2;
export const rightOf = (box) => box.x + box.width / 2;

export class Geometry {
  #runs = new WeakMap();

  constructor(scene) {
    this.scene = scene;
    this.boxes = scene.boxes.filter((box) => box.shownAs === box.index).sort((a, b) => a.x - b.x);
    this.specks = this.boxes.filter((box) => box.far);
    const { left, right, top, bottom, widest, tallest } = measure(this.boxes);
    Object.assign(this, { left: left - MARGIN, right: right + MARGIN, widest, tallest });
    this.hasLanes = scene.lanes.length > 0;
    const rows = this.hasLanes ? scene.lanes.map((lane) => lane.y) : [top, bottom];
    this.firstRow = rows.reduce((least, y) => Math.min(least, y));
    this.lastRow = rows.reduce((most, y) => Math.max(most, y));
    this.hasCaptions = this.boxes.some((box) => box.caption);
    this.rowGap = scene.lanes.length > 1 ? scene.lanes[1].y - scene.lanes[0].y : LONE_ROW_GAP;
    this.gutter = this.hasLanes ? LANE_GUTTER : 0;
    this.ruler = this.hasLanes ? RULER_HEIGHT : 0;
    // Two scenes under one camera share their edges.
    Object.assign(this, scene.bounds);
  }

  /** The boxes that reach between two x. */
  between(left, right) {
    const first = bisect(this.boxes, (box) => box.x < left - this.widest / 2);
    const end = bisect(this.boxes, (box) => box.x <= right + this.widest / 2);
    return this.boxes
      .slice(first, end)
      .filter((box) => rightOf(box) >= left && leftOf(box) <= right);
  }

  /** A band's stretch of each lane, top first, and their whole width, up to member `end`. */
  shapeOf(band, end = band.high) {
    const known = this.#runs.get(band);
    if (known?.end === end) return known;
    const extend = known && known.end < end;
    const runs = extend ? known.runs.map((run) => ({ ...run })) : [];
    const shape = { end, runs, left: Infinity, right: -Infinity };
    if (extend && runs.length) Object.assign(shape, { left: known.left, right: known.right });
    const byLane = new Map(runs.map((run) => [run.y, run]));
    const { boxes, members } = this.scene;
    for (let place = extend ? known.end : band.low; place < end; place += 1) {
      const box = boxes[members[place]];
      let run = byLane.get(box.y);
      if (!run) {
        run = { y: box.y, left: Infinity, right: -Infinity };
        byLane.set(box.y, run);
        runs.push(run);
      }
      run.left = Math.min(run.left, leftOf(box));
      run.right = Math.max(run.right, rightOf(box));
      shape.left = Math.min(shape.left, run.left);
      shape.right = Math.max(shape.right, run.right);
    }
    if (!runs.length) shape.left = shape.right = 0;
    runs.sort((a, b) => a.y - b.y);
    this.#runs.set(band, shape);
    return shape;
  }
}
