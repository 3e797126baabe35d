// Clicks, drags and the wheel on the stage and on the overview.

import { contains } from "#player/canvas/paint.js";

const DRAG_THRESHOLD = 4;
const ZOOM_PER_PIXEL = 0.004;
const LINE_PIXELS = 16;

function pointOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

function targetAt(stage, point) {
  return stage.picture?.targets.findLast((target) => contains(target.rect, point));
}

/** From the selected node, or the start of the selected range, to the node that `link` selects. */
function rangeTo(link, { selection, scene }) {
  const [, from] = /^(?:node|range):(.+?)(?:\.\..*)?$/.exec(selection) ?? [];
  const canSelect = scene.lanes.length > 0 && from && link?.node !== undefined;
  return canSelect ? `range:${from}..${scene.boxes[link.node].key}` : null;
}

function click(stage, point, isExtending) {
  const target = targetAt(stage, point);
  const { projection } = stage.camera;
  const range = isExtending && stage.player.backend.isLive && rangeTo(target?.link, stage.player);
  if (range) stage.player.select(range);
  else if (target?.link) stage.player.follow(target.link);
  else if (target?.action) stage.move(target.action);
  else if (!projection.far) stage.player.select("");
  else {
    stage.move((camera) =>
      camera.centre({ x: projection.sceneX(point.x), y: projection.sceneY(point.y) }, 1),
    );
  }
}

function wheel(stage, event) {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
  const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
  stage.move((camera) => {
    const { geometry, projection } = camera;
    const hasHiddenRows =
      (geometry.lastRow - geometry.firstRow) * projection.yScale >
      projection.lastY - projection.firstY + 1;
    if (event.ctrlKey || event.metaKey) {
      camera.zoomBy(Math.exp(-dy * ZOOM_PER_PIXEL), pointOf(event));
    } else if (hasHiddenRows && !event.shiftKey) camera.panBy(dx, dy);
    else camera.panBy(dx + dy, 0);
  });
}

export function listenToStage(stage, canvas) {
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    press = { start: pointOf(event), last: pointOf(event), isDrag: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (!press) {
      const target = targetAt(stage, point);
      canvas.title = target?.title ?? "";
      canvas.style.cursor = target?.link || target?.action ? "pointer" : "grab";
      return;
    }
    press.isDrag ||= Math.hypot(point.x - press.start.x, point.y - press.start.y) > DRAG_THRESHOLD;
    if (!press.isDrag) return;
    const { last } = press;
    press.last = point;
    stage.move((camera) => camera.panBy(last.x - point.x, last.y - point.y));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag) click(stage, pointOf(event), event.shiftKey);
  });
  canvas.addEventListener("lostpointercapture", () => (press = null));
  canvas.addEventListener("wheel", (event) => wheel(stage, event), { passive: false });
}

/** Calls `onPoint` for a press on the element, and for each move until it is released. */
export function onScrub(element, onPoint) {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    onPoint(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) onPoint(event);
  });
}
