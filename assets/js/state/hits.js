// Which of a plot's bars a click means. Bars may be thinner than a pixel, and share one.

/** A click this near to a thin bar, in pixels, is on it. */
const REACH = 3;

/** Of these {x, y, width, height}, those at the point, the likeliest first. */
export function hitsAt(point, rects) {
  const isThin = (rect) => rect.width < 2 * REACH;
  const gap = (rect) => Math.max(0, rect.x - point.x, point.x - rect.x - rect.width);
  const offCentre = (rect) => Math.abs(rect.x + rect.width / 2 - point.x);
  return rects
    .filter((rect) => rect.y - 1 <= point.y && point.y <= rect.y + rect.height + 1)
    .filter((rect) => gap(rect) <= (isThin(rect) ? REACH : 0))
    .sort((one, other) => isThin(other) - isThin(one) || offCentre(one) - offCentre(other));
}
