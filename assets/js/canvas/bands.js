// Behind the nodes: the lanes' lines, and the groups as bands.

import { plain } from "#player/state/words.js";

const PADDING = 5;
const RADIUS = 6;
const TITLE_ROOM = { captioned: 46, compact: 20 };
const CAPTION_ROOM = 15;

export function drawLaneLines(brush, { scene, projection }) {
  if (projection.laneHeight < 6) return;
  for (const lane of scene.lanes.filter(({ y }) => projection.showsRow(y))) {
    brush.block(
      projection.left,
      Math.round(projection.y(lane.y)) - 0.5,
      projection.width,
      1,
      "line",
    );
  }
}

/** The top edge of a band whose first run is on the row at `sceneY`, title included. */
export function bandTop(projection, sceneY) {
  const { tallest, hasCaptions } = projection.geometry;
  const room = hasCaptions ? TITLE_ROOM.captioned : TITLE_ROOM.compact;
  return projection.y(sceneY) - (tallest * projection.zoom) / 2 - room;
}

export function drawBands(brush, picture) {
  for (const { band, shape } of picture.bands) {
    const runs = shape.runs.filter((run) => picture.projection.showsRow(run.y));
    if (runs.length === 0) continue;
    if (band.selection) drawOutline(brush, picture, band, shape, runs);
    else drawRuns(brush, picture, band, runs);
  }
}

function runRect(projection, run) {
  const { tallest, hasCaptions } = projection.geometry;
  const half = (tallest * projection.zoom) / 2;
  const spare = Math.max(0, projection.laneHeight - 2 * half - 2);
  const below = Math.min(PADDING + 3, spare / (hasCaptions ? 4 : 2));
  const above = Math.min(hasCaptions ? CAPTION_ROOM + 3 : PADDING, spare - below);
  const x = projection.x(run.left) - PADDING * projection.zoom;
  const width = (run.right - run.left + 2 * PADDING) * projection.zoom;
  return { x, y: projection.y(run.y) - half - above, width, height: 2 * half + above + below };
}

function withTitleRoom(projection, rect, run) {
  const y = bandTop(projection, run.y);
  return { ...rect, y, height: rect.y + rect.height - y };
}

/** A group of the result: one outline, filled on the lanes that it uses. */
function drawOutline(brush, picture, band, shape, runs) {
  const { projection } = picture;
  const strips = runs.map((run) => runRect(projection, { ...shape, y: run.y }));
  strips[0] = withTitleRoom(projection, strips[0], runs[0]);
  const last = strips.at(-1);
  const outline = { ...strips[0], height: last.y + last.height - strips[0].y };
  strips.forEach((strip, place) => {
    const nextIsBelow = runs[place + 1]?.y - runs[place].y <= projection.geometry.rowGap;
    const height = nextIsBelow ? strips[place + 1].y + 2 * RADIUS - strip.y : strip.height;
    brush.box({ ...strip, height }, { radius: RADIUS, fill: "band" });
  });
  const isOutlined = picture.outlined.has(band.selection);
  const stroke = isOutlined ? "ink" : band.failed ? "problem" : "line";
  brush.box(outline, {
    radius: RADIUS,
    stroke,
    weight: isOutlined ? 1.5 : 1,
    dash: band.failed ? [4, 3] : [],
  });
  drawTitle(brush, picture, band, outline);
  picture.targets.push({ rect: outline, link: { select: band.selection }, title: band.search });
}

/** Earlier groups may interleave, so each run has its own rectangle. */
function drawRuns(brush, picture, band, runs) {
  const { projection, scene } = picture;
  runs.forEach((run, place) => {
    const hasTitle = place === 0 && run.y === scene.lanes[0].y;
    const plainRect = runRect(projection, run);
    if (plainRect.x > projection.right || plainRect.x + plainRect.width < projection.left) return;
    const rect = hasTitle ? withTitleRoom(projection, plainRect, run) : plainRect;
    const isCurrent = band.grows || band.start === picture.frame.number;
    brush.box(rect, { radius: RADIUS, fill: "band", stroke: isCurrent ? "outline" : "line" });
    if (hasTitle) drawTitle(brush, picture, band, rect);
    picture.targets.push({ rect, title: scene.words.cells(band.title).map(plain).join(" ") });
  });
}

function drawTitle(brush, { scene, projection }, band, rect) {
  const [name, detail = "", second = ""] = scene.words.cells(band.title).map(plain);
  // The title of a band that starts off the stage stays in sight.
  const x = Math.max(rect.x, projection.left) + 8;
  const room = rect.x + rect.width - x - 4;
  const nameStyle = { colour: band.failed ? "problem" : "ink", size: 12, bold: true };
  const nameWidth = brush.measure(name, nameStyle) + 6;
  const { hasCaptions } = projection.geometry;
  const y = rect.y + (hasCaptions ? 13 : 11);
  brush.text(name, x, y, { ...nameStyle, room: Math.max(room, 0) + 4 });
  brush.text(detail, x + nameWidth, y, { size: 12, room: room - nameWidth });
  if (hasCaptions) brush.text(second, x, y + 14, { room });
}
