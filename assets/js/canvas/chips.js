// An edge that leaves the stage ends in a chip, which names its far end and leads there.

import { grown, overlap } from "#player/canvas/paint.js";
import { clamp } from "#player/canvas/projection.js";
import { tr } from "#player/state/words.js";

const HEIGHT = 17;
const PADDING = 8;
const ARROW_SIZE = 11;
const LONGEST_NAME = 26;

export function drawChips(brush, picture) {
  const chips = [];
  for (const stub of stubs(picture)) {
    const chip = { ...stub, rect: placeChip(brush, picture, stub), anchors: [stub.box] };
    const neighbour = chips.find((other) => overlap(grown(other.rect, 2), chip.rect));
    if (neighbour) {
      neighbour.others = neighbour.others.concat(stub.others);
      neighbour.anchors.push(stub.box);
      neighbour.isEvidence ||= stub.isEvidence;
    } else {
      chips.push(chip);
    }
  }
  for (const chip of chips) drawStubs(brush, picture.projection, chip);
  for (const chip of chips) drawChip(brush, picture, chip);
}

/** For each node on the stage, its absent neighbours before and after it. */
function* stubs({ projection, looks, path }) {
  for (const box of projection.boxes.filter((candidate) => projection.shows(candidate))) {
    for (const [near, far] of [
      ["target", "source"],
      ["source", "target"],
    ]) {
      const absent = (edges) =>
        edges
          .filter((edge) => edge[near] === box && !looks.has(edge[far]))
          .map((edge) => edge[far]);
      const witnessed = absent(path);
      const others = [...new Set([...witnessed, ...absent(box.edges)])];
      if (others.length) {
        yield { box, others, isOutgoing: near === "source", isEvidence: witnessed.length > 0 };
      }
    }
  }
}

function arrowTo(projection, box) {
  const x = projection.x(box.x);
  if (x < projection.left) return "‹";
  if (x > projection.right) return "›";
  return projection.y(box.y) < projection.firstY ? "↑" : "↓";
}

function label({ scene, projection }, others) {
  const [first] = others;
  const lane = scene.lanes.find(({ y }) => y === first.y);
  const name =
    first.name.length > LONGEST_NAME ? `${first.name.slice(0, LONGEST_NAME - 1)}…` : first.name;
  const text =
    others.length > 1
      ? tr("{0} more", others.length)
      : lane
        ? `${name}, ${lane.label.toLowerCase()}`
        : name;
  const arrow = arrowTo(projection, first);
  return arrow === "‹" ? `${arrow} ${text}` : `${text} ${arrow}`;
}

function placeChip(brush, picture, { box, others, isOutgoing }) {
  const { projection } = picture;
  const rect = projection.rectOf(box);
  const width = brush.measure(label(picture, others), { size: 10.5 }) + 2 * PADDING;
  const { hasLanes, tallest } = projection.geometry;
  const reach = hasLanes ? (tallest * projection.zoom) / 2 : rect.height / 2;
  const outwards = isOutgoing ? rect.x + rect.width - 2 * PADDING : rect.x + 2 * PADDING - width;
  const x = hasLanes ? rect.x + rect.width / 2 - width / 2 : outwards;
  const facesUp = hasLanes && others[0].y < box.y;
  const y = projection.y(box.y) + (facesUp ? -reach - HEIGHT - 16 : reach + 3);
  const chip = {
    x: clamp(x, projection.left + 3, projection.right - width - 3),
    y,
    width,
    height: HEIGHT,
  };
  if (!projection.boxes.some((other) => overlap(chip, projection.rectOf(other)))) return chip;
  // Where a name would hide a node, the chip shrinks to its arrow.
  const corner = isOutgoing ? rect.x + rect.width - 3 : rect.x - ARROW_SIZE + 3;
  return { x: corner, y: rect.y + rect.height - 4, width: ARROW_SIZE, height: ARROW_SIZE };
}

function drawStubs(brush, projection, { rect, anchors, isEvidence }) {
  if (rect.width === ARROW_SIZE) return;
  for (const box of anchors) {
    const from = projection.rectOf(box);
    const inset = Math.min(PADDING, from.width / 2);
    const x = clamp(rect.x + rect.width / 2, from.x + inset, from.x + from.width - inset);
    const [startY, endY] =
      rect.y < from.y ? [from.y, rect.y + rect.height] : [from.y + from.height, rect.y];
    const endX = clamp(x, rect.x + PADDING, rect.x + rect.width - PADDING);
    brush.line(
      [
        [x, startY],
        [endX, endY],
      ],
      { stroke: isEvidence ? "problem" : "outline", dash: [2, 2] },
    );
  }
}

function drawChip(brush, picture, { rect, others, isEvidence }) {
  const distinct = [...new Set(others)];
  const colour = isEvidence ? "problem" : "muted";
  brush.box(rect, {
    radius: HEIGHT / 2,
    fill: "surface",
    stroke: isEvidence ? "problem" : "outline",
  });
  const style = { colour, size: 10.5, align: "center", room: rect.width };
  const text =
    rect.width === ARROW_SIZE ? arrowTo(picture.projection, distinct[0]) : label(picture, distinct);
  brush.text(text, rect.x + rect.width / 2, rect.y + rect.height / 2, style);
  picture.taken.push(rect);
  const title = distinct
    .slice(0, 12)
    .map((box) => box.full_name || box.name)
    .join("\n");
  picture.targets.push({ rect, link: { node: distinct[0].index }, title });
}
