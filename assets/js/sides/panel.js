// The top of the inspector while both sides show: the difference, and each side's step.

import { legendOf } from "#player/sides/marks.js";
import { A, B } from "#player/sides/match.js";
import { whyLost } from "#player/state/frontier.js";
import { NO_NODE } from "#player/state/scene.js";
import { plain, thousands, tr } from "#player/state/words.js";
import { commandButton, element, kicker, sentence } from "#player/ui/dom.js";

const LISTED_ROWS = 6;

export function differenceSection({ list, kinds, place, current }, match) {
  const count = current
    ? tr("{0:count} of {1:count}", place + 1, list.length)
    : thousands(list.length);
  const text = list.length
    ? (current?.text ?? tr("They are outlined in blue. G goes to the next."))
    : tr("No node or group differs.");
  const legend = legendOf(kinds).map(({ sign, text }) =>
    element("span", {}, element("i", {}, sign), text),
  );
  const buttons = [
    list.length > 0 && [
      commandButton("previousDifference", tr("The previous difference (Shift+G)"), "‹"),
      commandButton("nextDifference", tr("The next difference (G)"), "›"),
    ],
    match.parting && commandButton("parting", tr("Where they part (P)"), tr("Where they part")),
  ];
  return element(
    "section",
    { "data-testid": "difference" },
    element("div.sides-heading", {}, kicker(tr("Differences"), count), buttons),
    element("p.sides-text", {}, text),
    legend.length > 0 && element("p.sides-legend", {}, legend),
  );
}

/** Nothing at the result, which the canvas shows. */
export function stepsSection(frames, match) {
  const isParting = frames[A].number === match.parting?.[A];
  if (!isParting && frames[A].number === frames[A].scene.lastStep) return null;
  if (!match.scenes.every((scene) => scene.isWhole)) {
    return element("section.sides-steps.muted", {}, tr("Loading the steps…"));
  }
  const hasFrontier = frames.some((frame) => frame.boards.some(isFrontier));
  const columns = frames.map((frame, side) => column(frame, side, match, hasFrontier));
  // A's explanation is in the step's own section, below.
  const [, , explanation] = cellsOf(frames[B], B, match);
  return element(
    "section.sides-steps",
    { "data-testid": "both-steps" },
    isParting && kicker(tr("Here they part")),
    element("div.sides-columns", {}, columns),
    explanation && element("p.muted", {}, element("b", {}, "B"), " · ", explanation),
  );
}

/** The page's links are about A, so a node of B leads to its twin, and nothing else of B leads. */
function asInA(piece, side, match) {
  if (side === A || piece.role === "code") return piece;
  const target = piece.role === "node" ? match.twin(B, piece.target) : NO_NODE;
  return target === NO_NODE ? { ...piece, role: "text" } : { ...piece, target };
}

function cellsOf({ scene, step }, side, match) {
  return scene.words
    .cells(step.phrase)
    .map((pieces) => sentence(pieces.map((piece) => asInA(piece, side, match))));
}

function column(frame, side, match, hasFrontier) {
  const { scene } = frame;
  const nameOf = (node) => {
    const { name, full_name: fullName } = scene.boxes[node];
    const piece = { text: name, role: "node", target: node, hint: fullName || name };
    return sentence([asInA(piece, side, match)]);
  };
  const lists = frame.boards.filter(isFrontier).map((result) => frontier(scene, result, nameOf));
  const none = hasFrontier && element("span.muted", {}, tr("No candidate"));
  return element(
    "div",
    { "data-testid": side === A ? "side-a" : "side-b" },
    kicker("AB"[side], tr("Step {0}", frame.number)),
    element("h3", {}, cellsOf(frame, side, match)[1]),
    element("div", {}, lists.length ? lists : none),
  );
}

function isFrontier({ board, entries }) {
  return entries.some(({ row }) => board.criteria.length > 0 || row.look === "candidate");
}

function frontier(scene, result, nameOf) {
  const { board, total, entries, decided } = result;
  const listed = entries.slice(0, LISTED_ROWS).filter(({ row }) => row.node !== NO_NODE);
  const items = listed.map((entry, place) => {
    const why = whyLost(result, entry);
    return element(
      "li",
      {},
      decided && element(`span.rank.${place ? "" : "first"}`, {}, String(place + 1)),
      nameOf(entry.row.node),
      why && element("small.muted", {}, plain(scene.words.cells(why)[0])),
    );
  });
  const hidden = total - listed.length;
  const more = hidden > 0 && element("li.muted", {}, tr("{0:count} more", hidden));
  return [kicker(board.title, thousands(total)), element("ol", {}, items, more)];
}
