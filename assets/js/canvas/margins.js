// The stage's margins: the lanes' labels on the left; pennants, a ruler or landmarks on top.

import { bandTop } from "#player/canvas/bands.js";
import { NO_NODE } from "#player/state/scene.js";
import { plain, tr } from "#player/state/words.js";

const LABEL_X = 16;
const PENNANT = { y: 18, height: 17, padding: 8 };
const RULER_Y = 9;
const PINNABLE_LANES = 7;

export function drawMargins(brush, picture) {
  const { projection, scene } = picture;
  if (!projection.geometry.hasLanes) return;
  brush.block(0, 0, projection.right, projection.top, "surface");
  picture.targets.push({ rect: { x: 0, y: 0, width: projection.right, height: projection.top } });
  if (projection.far) {
    drawLandmarks(brush, picture);
  } else {
    drawRuler(brush, picture);
    drawPennants(brush, picture);
  }
  brush.block(0, 0, projection.left, projection.bottom, "surface");
  brush.block(projection.left - 1, 0, 1, projection.bottom, "line");
  picture.targets.push({ rect: { x: 0, y: 0, width: projection.left, height: projection.bottom } });
  if (picture.coming.length) brush.text(scene.names.band, LABEL_X, RULER_Y + 1);
  brush.text(
    projection.far ? scene.names.landmark : scene.names.breaks,
    LABEL_X,
    PENNANT.y + PENNANT.height / 2,
  );
  drawLaneLabels(brush, picture);
}

function laneStates({ scene, frame }) {
  const board = scene.boards.find(({ layout }) => layout === "lanes");
  return new Map((board?.index.at(frame.number) ?? []).map((row) => [row.order[0], row]));
}

function drawLaneLabels(brush, picture) {
  const { scene, projection, camera } = picture;
  const states = laneStates(picture);
  const isRoomy = projection.laneHeight >= 34;
  const room = projection.left - LABEL_X - 2;
  let freeFrom = projection.top;
  scene.lanes.forEach((lane, index) => {
    const y = projection.y(lane.y);
    if (!projection.showsRow(lane.y) || y - 6 < freeFrom) return;
    freeFrom = y + 7;
    const state = states.get(index);
    const isWaiting = state?.look === "waiting";
    const label = camera.isPinned(lane) ? `▪ ${lane.label}` : lane.label;
    const colour = isWaiting && !isRoomy ? "waiting" : "ink";
    brush.text(label, LABEL_X, isRoomy ? y - 7 : y, {
      colour,
      size: isRoomy ? 12 : 11,
      bold: true,
      room,
    });
    if (isRoomy) {
      const detail = state ? plain(scene.words.cells(state.phrase)[1]) : lane.detail;
      brush.text(detail, LABEL_X, y + 8, { colour: isWaiting ? "waiting" : "muted", room });
    }
    const height = Math.min(32, Math.max(12, projection.laneHeight));
    const target = {
      rect: { x: 0, y: y - height / 2, width: projection.left, height },
      title: lane.search,
    };
    const pinning = {
      title: [lane.search, tr("Click to keep this lane in view")].join("\n"),
      action: () => camera.togglePin(lane),
    };
    picture.targets.push(scene.lanes.length >= PINNABLE_LANES ? { ...target, ...pinning } : target);
  });
}

function drawLandmarks(brush, { scene, projection }) {
  let freeFrom = projection.left;
  let lastTick = -Infinity;
  for (const { x: sceneX, label } of scene.landmarks) {
    const x = Math.round(projection.x(sceneX));
    if (x < projection.left || x > projection.right) continue;
    const isNamed = x >= freeFrom;
    if (!isNamed && x - lastTick < 4) continue;
    lastTick = x;
    brush.block(x, isNamed ? 14 : 31, 1, isNamed ? 23 : 6, "outline");
    if (!isNamed) continue;
    brush.text(label, x + 4, 20, { room: 140 });
    freeFrom = x + Math.min(140, brush.measure(label)) + 36;
  }
}

function drawRuler(brush, picture) {
  const { scene, projection } = picture;
  for (const { band, shape } of picture.coming) {
    const [left, right] = [projection.x(shape.left) - 3, projection.x(shape.right) + 3];
    const stroke = picture.outlined.has(band.selection) ? "ink" : "outline";
    brush.line(
      [
        [left, RULER_Y + 5],
        [left, RULER_Y],
        [right, RULER_Y],
        [right, RULER_Y + 5],
      ],
      { stroke },
    );
    const middle = (Math.max(left, projection.left) + Math.min(right, projection.right)) / 2;
    const name = plain(scene.words.cells(band.title)[0]);
    const width = brush.measure(name) + 10;
    if (width < right - left) {
      brush.block(middle - width / 2, RULER_Y - 6, width, 12, "surface");
      brush.text(name, middle, RULER_Y + 0.5, { align: "center" });
    }
    const rect = { x: left, y: 0, width: right - left, height: PENNANT.y };
    picture.targets.push({ rect, link: { select: band.selection }, title: band.search });
  }
}

function drawPennants(brush, picture) {
  const { scene, projection, frame } = picture;
  const isFlagged = ({ band }) => band.flag && frame.endOf(band) === band.high;
  const flagged = picture.bands.filter(isFlagged).sort((a, b) => a.shape.right - b.shape.right);
  let freeFrom = projection.left + 2;
  for (const { band, shape } of flagged) {
    const x = projection.x(shape.right + 5);
    if (x > projection.right) break;
    const text = scene.words.text(band.flag);
    const fullWidth = brush.measure(`▲ ${text}`, { bold: true }) + 2 * PENNANT.padding;
    const start = Math.max(
      freeFrom,
      Math.min(x - fullWidth + 24, projection.right - fullWidth - 2),
    );
    const hasRoom = start <= x - PENNANT.padding;
    const rect = {
      x: hasRoom ? start : x - 10,
      y: PENNANT.y,
      width: hasRoom ? fullWidth : 20,
      height: PENNANT.height,
    };
    freeFrom = rect.x + rect.width + 4;

    const lastRun = shape.runs.find((run) => run.right === shape.right);
    const foot = band.selection
      ? bandTop(projection, shape.runs[0].y) + 6
      : bandTop(projection, lastRun.y) + 32;
    const isJustMade = band.start === frame.number && band.trigger === frame.step.node;
    const isCurrent = band.selection ? picture.outlined.has(band.selection) : isJustMade;
    brush.line(
      [
        [x, rect.y + rect.height],
        [x, Math.max(foot, projection.top + 4)],
      ],
      { stroke: "problem", opacity: 0.7 },
    );
    brush.box(rect, {
      radius: PENNANT.height / 2,
      fill: isCurrent ? "problem" : "surface",
      stroke: "problem",
    });
    const style = { colour: isCurrent ? "surface" : "problem", bold: true, align: "center" };
    brush.text(
      hasRoom ? `▲ ${text}` : "▲",
      rect.x + rect.width / 2,
      rect.y + rect.height / 2 + 0.5,
      style,
    );
    const toTrigger = band.trigger === NO_NODE ? undefined : { node: band.trigger };
    picture.targets.push({
      rect,
      link: band.selection ? { select: band.selection } : toTrigger,
      title: text,
    });
  }
}
