// What is written on and beside the nodes: captions, core needs, signs, ranks and notes.

import { grown, overlap } from "#player/canvas/paint.js";

const READABLE_ZOOM = 0.55;
const SIGN_RADIUS = 6;
const RANK_RADIUS = 8;
const NOTE_HEIGHT = 14;

export function drawBadges(brush, picture) {
  const { projection, looks, frame } = picture;
  const ranks = frame.ranks();
  const isReadable = projection.zoom >= READABLE_ZOOM;
  for (const box of projection.boxes) {
    const rect = projection.rectOf(box);
    picture.targets.push({
      rect: grown(rect, box.shape === "box" ? 0 : 2),
      link: { node: box.index },
      title: box.full_name || box.name,
    });
    if (isReadable) drawText(brush, box, rect, looks.get(box), projection);
    drawSigns(brush, box, rect, looks.get(box));
    if (picture.flagged.breakpoints.has(box)) {
      brush.circle(rect.x, rect.y + rect.height, 5, {
        fill: "problem",
        stroke: "surface",
        weight: 1.5,
      });
    }
    if (picture.flagged.notes.has(box)) {
      brush.text("★", rect.x + rect.width, rect.y + rect.height, {
        colour: "waiting",
        size: 15,
        align: "center",
        halo: "surface",
      });
    }
  }
  for (const [box, { rank }] of ranks) {
    if (looks.has(box)) drawRank(brush, projection.rectOf(box), rank, box.shape === "box");
  }
  if (isReadable) drawNotes(brush, picture, ranks);
}

/** A small node's caption and number keep out of its arrow's way. */
export function isReachedFromAbove(box) {
  return (
    box.shape !== "box" &&
    box.edges.some(({ source, target }) => Math.min(source.y, target.y) < box.y)
  );
}

function drawText(brush, box, rect, looks, { zoom, geometry: { hasLanes } }) {
  const size = 11 * zoom;
  if (box.foot) {
    const isMuted = looks.includes("ahead") || looks.includes("problem");
    const colour = looks.includes("now") ? "surface" : isMuted ? "muted" : box.tone;
    const y = rect.y + rect.height - Math.min(11, box.height / 3) * zoom;
    brush.text(box.foot, rect.x + rect.width / 2, y, { colour, size, bold: true, align: "center" });
  }
  if (box.caption) {
    const isBox = box.shape === "box";
    const x = isBox ? rect.x + 1 : rect.x + rect.width / 2;
    const y = isReachedFromAbove(box) ? rect.y + rect.height + 8 * zoom : rect.y - 7 * zoom;
    brush.text(box.caption, x, y, {
      size: isBox ? size : size * 0.9,
      align: isBox ? "left" : "center",
      // Between lanes, a halo would show against the bands.
      halo: hasLanes ? undefined : "surface",
    });
  }
}

function drawSigns(brush, box, rect, looks) {
  if (box.shape === "tick") return;
  const isBox = box.shape === "box";
  const x = rect.x + (isBox ? rect.width - 2 : rect.width / 2);
  const y = rect.y + (isBox ? 2 : rect.height / 2);
  const radius = isBox ? SIGN_RADIUS : rect.width / 2;
  if (looks.includes("waiting")) {
    brush.circle(x, y, radius, { fill: "waiting" });
    for (const offset of [-0.45, 0.15]) {
      brush.block(x + offset * radius, y - radius / 2, radius * 0.3, radius, "surface");
    }
  } else if (looks.includes("problem")) {
    if (isBox) brush.circle(x, y, radius, { fill: "surface", stroke: "problem", weight: 1.5 });
    const reach = radius * (box.shape === "diamond" ? 0.5 : 0.68);
    brush.line(
      [
        [x - reach, y + reach],
        [x + reach, y - reach],
      ],
      { stroke: "problem", weight: 1.5 },
    );
  }
}

function drawRank(brush, rect, rank, isBox) {
  const [x, y] = isBox ? [rect.x + rect.width, rect.y] : [rect.x + rect.width + 6, rect.y - 4];
  const [fill, colour] = rank === 1 ? ["ink", "surface"] : ["surface", "ink"];
  brush.circle(x, y, RANK_RADIUS, { fill, stroke: colour, weight: 1.5 });
  brush.text(String(rank), x, y + 0.5, { colour, bold: true, align: "center" });
}

export function withCaption(box, rect) {
  if (!box.caption) return rect;
  const y = isReachedFromAbove(box) ? rect.y : rect.y - NOTE_HEIGHT;
  return { ...rect, y, height: rect.height + NOTE_HEIGHT };
}

/** A note goes to the first side of its node that is free, or is left out. */
function drawNotes(brush, picture, ranks) {
  const { projection, frame } = picture;
  const taken = projection.boxes.map((box) => withCaption(box, projection.rectOf(box)));
  taken.push(...picture.taken);
  const half = (projection.geometry.tallest * projection.zoom) / 2;
  for (const box of projection.boxes) {
    const brief = ranks.get(box)?.brief;
    const text = brief || frame.noteOf(box);
    if (!text) continue;
    const rect = projection.rectOf(box);
    const width = brush.measure(text, { bold: true });
    const middle = rect.y + rect.height / 2;
    const below = { x: rect.x, y: middle + half + 6 };
    const before = { x: rect.x - width - 8, y: middle - NOTE_HEIGHT - 2 };
    const after = { x: rect.x + rect.width + 12, y: middle + 2 };
    const spot = (brief ? [below, after, before] : [before, below, after])
      .map((corner) => ({ ...corner, width, height: NOTE_HEIGHT }))
      .find(
        (free) =>
          free.x > projection.left &&
          free.x + width < projection.right &&
          !taken.some((other) => overlap(free, other)),
      );
    if (!spot) continue;
    taken.push(spot);
    brush.text(text, spot.x, spot.y + NOTE_HEIGHT / 2, {
      colour: brief ? "ink" : "waiting",
      bold: true,
      halo: "surface",
    });
  }
}
