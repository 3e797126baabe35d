// An edge that leaves the stage ends in a chip, which names its far end and leads there.

import { grown, overlap } from "./paint.js";
import { clamp } from "./projection.js";

const HEIGHT = 17;
const PADDING = 8;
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
    for (const [near, far] of [["target", "source"], ["source", "target"]]) {
      const absent = (edges) => edges.filter((edge) => edge[near] === box && !looks.has(edge[far])).map((edge) => edge[far]);
      const witnessed = absent(path);
      const others = [...new Set([...witnessed, ...absent(box.edges)])];
      if (others.length) yield { box, others, isOutgoing: near === "source", isEvidence: witnessed.length > 0 };
    }
  }
}

function label({ scene, projection }, others) {
  const [first] = others;
  const x = projection.x(first.x);
  const lane = scene.lanes.find(({ y }) => y === first.y);
  const name = first.name.length > LONGEST_NAME ? `${first.name.slice(0, LONGEST_NAME - 1)}…` : first.name;
  const text = others.length > 1 ? `${others.length} more` : lane ? `${name}, ${lane.label.toLowerCase()}` : name;
  if (x < projection.left) return `‹ ${text}`;
  if (x > projection.right) return `${text} ›`;
  return `${text} ${projection.y(first.y) < projection.firstY ? "↑" : "↓"}`;
}

function placeChip(brush, picture, { box, others, isOutgoing }) {
  const { projection } = picture;
  const rect = projection.rectOf(box);
  const width = brush.measure(label(picture, others), { size: 10.5 }) + 2 * PADDING;
  const { hasLanes, tallest } = projection.geometry;
  const reach = hasLanes ? (tallest * projection.zoom) / 2 : rect.height / 2;
  const outwards = isOutgoing ? rect.x + rect.width - 2 * PADDING : rect.x + 2 * PADDING - width;
  const x = hasLanes ? rect.x + rect.width / 2 - width / 2 : outwards;
  const y = projection.y(box.y) + reach + 3;
  return { x: clamp(x, projection.left + 3, projection.right - width - 3), y, width, height: HEIGHT };
}

function drawStubs(brush, projection, { rect, anchors, isEvidence }) {
  for (const box of anchors) {
    const from = projection.rectOf(box);
    const x = clamp(rect.x + rect.width / 2, from.x + Math.min(8, from.width / 2), from.x + from.width - Math.min(8, from.width / 2));
    const end = [clamp(x, rect.x + PADDING, rect.x + rect.width - PADDING), rect.y];
    brush.line([[x, from.y + from.height], end], { stroke: isEvidence ? "problem" : "outline", dash: [2, 2] });
  }
}

function drawChip(brush, picture, { rect, others, isEvidence }) {
  const distinct = [...new Set(others)];
  const colour = isEvidence ? "problem" : "muted";
  brush.box(rect, { radius: HEIGHT / 2, fill: "surface", stroke: isEvidence ? "problem" : "outline" });
  const style = { colour, size: 10.5, align: "center", room: rect.width - PADDING };
  brush.text(label(picture, distinct), rect.x + rect.width / 2, rect.y + HEIGHT / 2 + 0.5, style);
  const title = distinct.slice(0, 12).map((box) => box.name).join("\n");
  picture.targets.push({ rect, link: { node: distinct[0].index }, title });
}
