// The way that an edge takes. Long ones run between the rows, so that they cross no node.
// An end is {x, y, width, height}.

const RADIUS = 14;
const SHORT_RUN = 48;
const CLEARANCE = 8;
const LANE_CLEARANCE = 20;
const COLUMN_EXIT = 12;

/** Extra control points beside each corner pull the curve tight around it. */
function rounded(source, corners, target) {
  const points = [source, ...corners, target];
  const towards = (corner, other) => {
    const length = Math.hypot(other.x - corner.x, other.y - corner.y) || 1;
    const share = Math.min(RADIUS / length, 0.45);
    return {
      x: corner.x + (other.x - corner.x) * share,
      y: corner.y + (other.y - corner.y) * share,
    };
  };
  const all = corners.flatMap((corner, place) => {
    return [towards(corner, points[place]), corner, towards(corner, points[place + 2])];
  });
  const isOutside = (point, end) =>
    Math.abs(point.x - end.x) > end.width / 2 + 4 || Math.abs(point.y - end.y) > end.height / 2 + 4;
  return all.filter((point) => isOutside(point, source) && isOutside(point, target));
}

export function betweenLanes(source, target, laneHeight, tallest) {
  if (source.y !== target.y && Math.abs(target.x - source.x) < SHORT_RUN) {
    const bend = (target.y - source.y) * 0.3;
    return [
      { x: source.x, y: source.y + bend },
      { x: target.x, y: target.y - bend },
    ];
  }
  const gap = Math.abs(target.x - source.x) - (source.width + target.width) / 2;
  if (source.y === target.y && gap < SHORT_RUN / 2) return [];
  const side = source.y < target.y ? -1 : 1;
  const offset = Math.min(laneHeight / 2, tallest / 2 + LANE_CLEARANCE);
  const y = target.y + side * offset;
  return rounded(
    source,
    [
      { x: source.x, y },
      { x: target.x, y },
    ],
    target,
  );
}

export function betweenColumns(source, target) {
  const exit = source.x + source.width / 2;
  const entry = target.x - target.width / 2;
  if (entry > exit && entry - exit < source.width) {
    const x = (exit + entry) / 2;
    return [
      { x: x - 1, y: source.y },
      { x: x + 1, y: target.y },
    ];
  }
  const side = source.y < target.y ? -1 : 1;
  const y = target.y + side * (target.height / 2 + CLEARANCE);
  const [out, into] = [exit + COLUMN_EXIT, entry - 2 * COLUMN_EXIT];
  const corners = [
    { x: out, y: source.y },
    { x: out, y },
    { x: into, y },
    { x: into, y: target.y },
  ];
  return rounded(source, corners, target);
}

/** Cytoscape takes control points as a share of the way along an edge and a distance across it. */
export function asControlPoints(source, points, target) {
  const [dx, dy] = [target.x - source.x, target.y - source.y];
  const length = Math.hypot(dx, dy) || 1;
  const offsets = points.map((point) => [point.x - source.x, point.y - source.y]);
  return {
    weights: offsets.length ? offsets.map(([x, y]) => (x * dx + y * dy) / length ** 2) : [0.5],
    distances: offsets.length ? offsets.map(([x, y]) => (y * dx - x * dy) / length) : [0],
  };
}
