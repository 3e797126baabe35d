// A spotlight's numbers and call-outs.

import { isReachedFromAbove, withCaption } from "#player/canvas/badges.js";
import { grown, overlap } from "#player/canvas/paint.js";
import { clamp } from "#player/canvas/projection.js";
import { plain } from "#player/state/words.js";

const NUMBER_RADIUS = 8;
const MOST_NUMBERED = 12;
const PADDING = 10;
const LINE = 16;
const DISTANCE = 30;

export function drawEvidence(brush, picture) {
  const { projection, evidence, looks } = picture;
  if (evidence.length > 1 && evidence.length <= MOST_NUMBERED) {
    evidence.forEach((box, place) => {
      if (looks.has(box)) drawNumber(brush, box, projection.rectOf(box), place + 1);
    });
  }
  const taken = projection.boxes.map((box) => grown(withCaption(box, projection.rectOf(box)), 4));
  taken.push(...picture.taken);
  for (const { box, text } of picture.callouts) {
    if (looks.has(box)) {
      taken.push(drawCallout(brush, picture, projection.rectOf(box), text, taken));
    }
  }
}

function drawNumber(brush, box, rect, number) {
  const isBox = box.shape === "box";
  // On a narrow box, the caption and the signs leave no room along the top.
  const isCrowded = isBox && rect.width < brush.measure(box.caption) + 32;
  const x = rect.x + (isBox && !isCrowded ? rect.width - 22 : rect.width / 2);
  const distance = !isBox && box.caption ? 23 : 10;
  const y =
    isCrowded || isReachedFromAbove(box) ? rect.y + rect.height + distance : rect.y - distance;
  brush.circle(x, y, NUMBER_RADIUS, { fill: "problem", stroke: "surface" });
  brush.text(String(number), x, y + 0.5, { colour: "surface", bold: true, align: "center" });
}

/** Beside its node, wherever it hides the fewest others. */
function drawCallout(brush, { scene, projection }, anchor, text, taken) {
  const [headline, detail = ""] = scene.words.cells(text).map(plain);
  const headlineStyle = { colour: "problem", size: 12, bold: true };
  const widest = Math.max(
    brush.measure(headline, headlineStyle),
    brush.measure(detail, { size: 12 }),
  );
  const width = Math.min(widest + 2 * PADDING, projection.width - 8);
  const height = (detail ? 2 : 1) * LINE + PADDING;
  const [middleX, middleY] = [anchor.x + anchor.width / 2, anchor.y + anchor.height / 2];
  const beside = (distance) => [
    [anchor.x + anchor.width + distance, middleY - height / 2],
    [anchor.x - distance - width, middleY - height / 2],
    [middleX - width / 2, anchor.y + anchor.height + distance / 2],
    [middleX - width / 2, anchor.y - distance - height],
  ];
  const spots = [...beside(DISTANCE), ...beside(2 * DISTANCE)].map(([x, y]) => ({
    x: clamp(x, projection.left + 4, projection.right - width - 4),
    y: clamp(y, projection.top + 2, projection.bottom - height - 2),
    width,
    height,
  }));
  const hidden = (spot) => taken.filter((other) => overlap(spot, other)).length;
  const rect = spots.reduce((best, spot) => (hidden(spot) < hidden(best) ? spot : best));
  const end = [clamp(middleX, rect.x, rect.x + width), clamp(middleY, rect.y, rect.y + height)];
  const start = [
    clamp(end[0], anchor.x, anchor.x + anchor.width),
    clamp(end[1], anchor.y, anchor.y + anchor.height),
  ];
  brush.line([start, end], { stroke: "problem", dash: [2, 2] });
  brush.box(rect, { radius: 6, fill: "surface", stroke: "problem" });
  const room = width - 2 * PADDING + 1;
  brush.text(headline, rect.x + PADDING, rect.y + (PADDING + LINE) / 2, { ...headlineStyle, room });
  brush.text(detail, rect.x + PADDING, rect.y + (PADDING + 3 * LINE) / 2, { size: 12, room });
  return rect;
}
