// Marks what differs on one stage.

import { bandTop } from "#player/canvas/bands.js";
import { leftOf } from "#player/canvas/geometry.js";
import { grown } from "#player/canvas/paint.js";
import { tr } from "#player/state/words.js";

const SIGNS = { lone: "+", changed: "≠", moved: "↔" };
const COLOUR = "link";
const SIGN_RADIUS = 7;

/** What the marks of these kinds mean. */
export function legendOf(kinds) {
  const words = { lone: tr("on one side only"), changed: tr("changed"), moved: tr("moved") };
  return Object.keys(SIGNS)
    .filter((kind) => kinds.has(kind))
    .map((kind) => ({ sign: SIGNS[kind], text: words[kind] }));
}

/** `marked` has the difference of each box and selection on this side. */
export function drawMarks(brush, picture, marked, current) {
  // Before the result, the step matters most, so the marks recede.
  const isResult = picture.frame.number === picture.scene.lastStep;
  const isStressed = (difference) => isResult || difference === current;
  const styleOf = (difference) => ({
    stroke: COLOUR,
    weight: difference === current ? 3 : 1.5,
    opacity: isStressed(difference) ? 1 : 0.45,
    radius: 8,
  });
  if (picture.projection.far) {
    drawFromAfar(brush, picture, marked);
    return;
  }
  const { projection } = picture;
  for (const { band, shape } of picture.bands) {
    const difference = marked.get(band.selection);
    if (difference) brush.box(outlineOf(projection, shape), styleOf(difference));
  }
  for (const box of projection.boxes) {
    const difference = marked.get(box);
    if (!difference) continue;
    const rect = grown(projection.rectOf(box), 3);
    brush.box(rect, styleOf(difference));
    if (box.shape !== "box" || !isStressed(difference)) continue;
    const y = rect.y + rect.height / 2;
    brush.circle(rect.x, y, SIGN_RADIUS, { fill: COLOUR });
    const style = { colour: "surface", bold: true, align: "center" };
    brush.text(SIGNS[difference.kind], rect.x, y + 0.5, style);
  }
}

function outlineOf(projection, { left, right, runs }) {
  const { zoom, geometry } = projection;
  const y = bandTop(projection, runs[0].y);
  const bottom = projection.y(runs.at(-1).y) + (geometry.tallest * zoom) / 2 + 6;
  const x = projection.x(left - 5);
  return { x, y, width: (right - left + 10) * zoom, height: bottom - y };
}

/** A bar along the bottom. Thousands of marks may share a pixel, so each pixel is drawn once. */
function drawFromAfar(brush, { projection, bands }, marked) {
  const pixels = new Uint8Array(Math.ceil(projection.right));
  const cover = (left, right) => {
    const start = Math.floor(projection.x(left));
    const end = Math.max(start + 2, Math.ceil(projection.x(right)));
    pixels.fill(1, Math.max(0, start), Math.max(0, end));
  };
  for (const { band, shape } of bands) {
    if (marked.has(band.selection)) cover(shape.left, shape.right);
  }
  for (const item of marked.keys()) {
    if (item.width) cover(leftOf(item), leftOf(item) + item.width);
  }
  const { top, bottom } = projection;
  for (let x = pixels.indexOf(1); x >= 0; ) {
    const found = pixels.indexOf(0, x);
    const end = found < 0 ? pixels.length : found;
    brush.box({ x, y: top, width: end - x, height: bottom - top }, { fill: COLOUR, opacity: 0.14 });
    brush.block(x, bottom - 6, end - x, 4, COLOUR);
    x = pixels.indexOf(1, end);
  }
}
