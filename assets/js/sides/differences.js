// The differences as they lie on the two stages, from left to right.

import { leftOf, rightOf } from "#player/canvas/geometry.js";

/** Edges of groups that are no further apart than this are the same edge. */
const SAME_EDGE = 12;

export class Differences {
  /** The place in `list` of the one on show, or -1. */
  place = -1;

  /** `geometries` are those of the aligned scenes. */
  constructor(match, geometries) {
    const bands = match.scenes.map(
      (scene) => new Map(scene.finalBands.map((band) => [band.selection, band])),
    );
    const placed = match.differences.map(({ kind, text, nodes, bands: selections }) => {
      const parts = match.scenes.map((scene, side) => ({
        boxes: nodes[side].map((node) => scene.shown(node)),
        shapes: selections[side].map((each) => geometries[side].shapeOf(bands[side].get(each))),
        selections: selections[side],
      }));
      return { kind, text, parts, ...extentOf(parts), spot: spotOf(parts) };
    });
    this.list = placed.sort((one, other) => one.spot.x - other.spot.x);
    this.kinds = new Set(this.list.map(({ kind }) => kind));
    /** For each side, the difference of each box and of each group's selection. */
    this.marked = match.scenes.map(() => new Map());
    for (const difference of this.list) {
      difference.parts.forEach(({ boxes, selections }, side) => {
        for (const item of [...boxes, ...selections]) {
          if (!this.marked[side].has(item)) this.marked[side].set(item, difference);
        }
      });
    }
  }

  get current() {
    return this.list[this.place] ?? null;
  }
}

function extentOf(parts) {
  let [left, right] = [Infinity, -Infinity];
  for (const { boxes, shapes } of parts) {
    const stretches = boxes.map((box) => ({ left: leftOf(box), right: rightOf(box) }));
    for (const stretch of [...stretches, ...shapes]) {
      left = Math.min(left, stretch.left);
      right = Math.max(right, stretch.right);
    }
  }
  return { left, right };
}

/** Where to look if it is too wide to show whole: at its first node, or else at the first edge of
 * a group that the other side does not have. */
function spotOf(parts) {
  const [box] = parts.flatMap(({ boxes }) => boxes);
  if (box) return { x: box.x, y: box.y };
  const edges = parts.map(({ shapes }) => shapes.flatMap(({ left, right }) => [left, right]));
  const unshared = edges.flatMap((own, side) =>
    own.filter((x) => !edges[1 - side].some((other) => Math.abs(other - x) <= SAME_EDGE)),
  );
  const [shape] = parts.flatMap(({ shapes }) => shapes);
  const x = unshared.length ? unshared.reduce((least, each) => Math.min(least, each)) : shape.right;
  return { x, y: shape.runs[0].y };
}
