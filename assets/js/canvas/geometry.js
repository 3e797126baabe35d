// The sizes of a scene, worked out once.

import { bisect } from "#player/state/spans.js";

const MARGIN = 18;
const LANE_GUTTER = 96;
const RULER_HEIGHT = 38;
const LONE_ROW_GAP = 96;

function extent(items, low, high) {
  let least = Infinity;
  let most = -Infinity;
  for (const item of items) {
    least = Math.min(least, low(item));
    most = Math.max(most, high(item));
  }
  return items.length ? [least, most] : [0, 0];
}

export const leftOf = (box) => box.x - box.width / 2;
export const rightOf = (box) => box.x + box.width / 2;

export class Geometry {
  #runs = new WeakMap();

  constructor(scene) {
    this.scene = scene;
    this.boxes = scene.boxes.filter((box) => box.shownAs === box.index).sort((a, b) => a.x - b.x);
    this.specks = this.boxes.filter((box) => box.far);
    const [left, right] = extent(this.boxes, leftOf, rightOf);
    this.left = left - MARGIN;
    this.right = right + MARGIN;
    const yOf = (item) => item.y;
    this.hasLanes = scene.lanes.length > 0;
    [this.firstRow, this.lastRow] = extent(this.hasLanes ? scene.lanes : this.boxes, yOf, yOf);
    this.widest = extent(
      this.boxes,
      () => 0,
      (box) => box.width,
    )[1];
    this.tallest = extent(
      this.boxes,
      () => 0,
      (box) => box.height,
    )[1];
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
    const byLane = new Map(extend ? known.runs.map((run) => [run.y, { ...run }]) : []);
    for (let place = extend ? known.end : band.low; place < end; place += 1) {
      const box = this.scene.boxes[this.scene.members[place]];
      const run = byLane.get(box.y) ?? { y: box.y, left: Infinity, right: -Infinity };
      run.left = Math.min(run.left, leftOf(box));
      run.right = Math.max(run.right, rightOf(box));
      byLane.set(box.y, run);
    }
    const runs = [...byLane.values()].sort((a, b) => a.y - b.y);
    const [left, right] = extent(
      runs,
      (run) => run.left,
      (run) => run.right,
    );
    this.#runs.set(band, { end, runs, left, right });
    return this.#runs.get(band);
  }
}
