// The model from afar: groups as blocks, and chosen nodes as specks. Also draws the overview.

import { leftOf } from "#player/canvas/geometry.js";

const LEAST_GAP = 0.6;
const BLOCK_SHARE = 0.62;
const TALLEST_BLOCK = 28;

function blockHeight(scale) {
  return Math.max(1.5, Math.min(TALLEST_BLOCK, scale.laneHeight * BLOCK_SHARE));
}

function blockOf(run, scale) {
  const left = scale.x(run.left);
  const width = Math.max(LEAST_GAP, (run.right - run.left) * scale.zoom - LEAST_GAP);
  return { left, right: left + width, y: run.y };
}

/** Thousands of groups may share a pixel, so blocks that overlap are joined. */
function joinedBlocks(bands, scale) {
  const blocks = [];
  const lastOnLane = new Map();
  for (const { shape } of bands) {
    for (const run of shape.runs) {
      const block = blockOf(run, scale);
      const last = lastOnLane.get(block.y);
      if (last && last.left <= block.left && block.left <= last.right) {
        last.right = Math.max(last.right, block.right);
      } else {
        blocks.push(block);
        lastOnLane.set(block.y, block);
      }
    }
  }
  return blocks;
}

/** `scale` has x(), y(), zoom, yScale and laneHeight. */
export function drawBlocks(brush, scale, bands, outlined = new Set()) {
  const height = blockHeight(scale);
  const draw = (some, colour, thickness) => {
    for (const { left, right, y } of joinedBlocks(some, scale)) {
      brush.block(left, scale.y(y) - thickness / 2, right - left, thickness, colour);
    }
  };
  const [plain, failed, current] = [[], [], []];
  for (const shaped of bands) {
    const { band } = shaped;
    if (band.grows || outlined.has(band.selection)) current.push(shaped);
    else (band.failed ? failed : plain).push(shaped);
  }
  draw(plain, "group", height);
  draw(failed, "problem", height / 3);
  for (const shaped of current) draw([shaped], "ink", shaped.band.failed ? height / 3 : height);
}

/** Over the plain blocks of the same groups. */
export function drawColouredBlocks(brush, scale, bands, paint) {
  const height = blockHeight(scale);
  for (const { left, right, y } of joinedBlocks(bands, scale)) {
    const rect = { x: left, y: scale.y(y) - height / 2, width: right - left, height };
    brush.box(rect, { fill: "surface" });
    brush.box(rect, paint);
  }
}

function speckColour(box, looks) {
  if (looks.includes("problem")) return "problem";
  if (looks.includes("live") || looks.includes("waiting")) return "waiting";
  if (looks.includes("candidate")) return "ink";
  return looks.includes("ahead") ? "group" : box.tone;
}

export function drawSpecks(brush, scale, geometry, frame) {
  for (const box of geometry.specks) {
    const x = scale.x(leftOf(box));
    const width = Math.max(1.5, box.width * scale.zoom);
    if (x + width < scale.left || x > scale.right) continue;
    const colour = speckColour(box, frame.looksOf(box));
    const y = scale.y(box.y);
    if (geometry.hasLanes && scale.laneHeight > 24) {
      // It hangs out below the blocks, where it shows however narrow it is.
      brush.block(x, y, width, blockHeight(scale) / 2 + 7, colour);
    } else {
      const height = Math.max(
        1,
        geometry.hasLanes ? blockHeight(scale) : box.height * scale.yScale,
      );
      brush.block(x, y - height / 2, width, height, colour);
    }
  }
}

/** `shade` colours the blocks. The specks are then left out, as their colours mean other things. */
export function drawFar(brush, picture, shade = null) {
  const { projection, frame, bands, outlined, evidence, selected } = picture;
  drawBlocks(brush, projection, bands, outlined);
  if (shade) shade();
  else drawSpecks(brush, projection, projection.geometry, frame);
  for (const [boxes, stroke] of [
    [evidence, "problem"],
    [selected ? [selected] : [], "link"],
  ]) {
    for (const box of boxes) {
      brush.circle(projection.x(box.x), projection.y(box.y), 5, { stroke, weight: 2 });
    }
  }
}
