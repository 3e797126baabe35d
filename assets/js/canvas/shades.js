// One of the scene's overlays: a number for some nodes and groups, as a tint and as text.

import { drawColouredBlocks } from "#player/canvas/far.js";

const LEVELS = 5;
const FAINTEST = 0.2;
const STRONGEST_OVER_TEXT = 0.45;
const LEAST_ZOOM_FOR_TEXT = 0.6;

/** The square root keeps small values apart when one is far larger than the rest. */
function paintOf(overlay, value) {
  if (value === 0) return { fill: "outline", opacity: FAINTEST };
  const [fill] = value > 0 ? overlay.above : overlay.below;
  const level = Math.ceil(LEVELS * Math.sqrt(Math.abs(value) / overlay.most)) / LEVELS;
  return { fill, opacity: FAINTEST + (1 - FAINTEST) * level };
}

export function drawFarShades(brush, { scene, projection, bands }, overlay) {
  const byPaint = new Map();
  for (const shaped of bands) {
    const shade = overlay.bands[shaped.band.selection];
    if (!shade) continue;
    const paint = paintOf(overlay, shade.value);
    const key = `${paint.fill} ${paint.opacity}`;
    if (!byPaint.has(key)) byPaint.set(key, { paint, group: [] });
    byPaint.get(key).group.push(shaped);
  }
  const faintFirst = [...byPaint.values()].sort((a, b) => a.paint.opacity - b.paint.opacity);
  for (const { paint, group } of faintFirst) drawColouredBlocks(brush, projection, group, paint);
  // Nodes outside every shaded group, such as kernels that run alone.
  const grouped = new Set();
  for (const { band } of [...byPaint.values()].flatMap(({ group }) => group)) {
    for (let place = band.low; place < band.high; place++) grouped.add(scene.members[place]);
  }
  for (const [node, { value }] of Object.entries(overlay.nodes)) {
    if (grouped.has(Number(node))) continue;
    const { x, y, width } = scene.shown(Number(node));
    const run = { left: x - width / 2, right: x + width / 2, y };
    drawColouredBlocks(brush, projection, [{ shape: { runs: [run] } }], paintOf(overlay, value));
  }
}

export function drawShades(below, above, { projection, targets }, overlay) {
  const tinted = (brush, rect, shade, share) => {
    const { fill, opacity } = paintOf(overlay, shade.value);
    brush.box(rect, { radius: 6, fill, opacity: opacity * share });
  };
  const style = { colour: "ink", bold: true, halo: "surface" };
  for (const { rect, link } of targets) {
    const shade = overlay.bands[link?.select];
    if (!shade) continue;
    tinted(below, rect, shade, STRONGEST_OVER_TEXT / 2);
    const x = Math.max(rect.x, projection.left) + 8;
    above.text(shade.text, x, rect.y + rect.height, { ...style, size: 12 });
  }
  for (const box of projection.boxes) {
    const shade = overlay.nodes[box.index];
    if (!shade) continue;
    const [width, height] = [box.width * projection.zoom, box.height * projection.zoom];
    const [x, y] = [projection.x(box.x), projection.y(box.y)];
    const rect = { x: x - width / 2, y: y - height / 2, width, height };
    tinted(above, rect, shade, STRONGEST_OVER_TEXT);
    if (projection.zoom < LEAST_ZOOM_FOR_TEXT) continue;
    above.text(shade.text, x, y + height / 2, { ...style, align: "center" });
  }
}
