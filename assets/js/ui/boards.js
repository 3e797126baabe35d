// A board at the current step, as a table, with why each contender lost.

import { whyLost } from "#player/state/frontier.js";
import { plain, thousands, tr } from "#player/state/words.js";
import { element, kicker, link, sentence, tags } from "#player/ui/dom.js";

const FOLDED_ROWS = 6;
const COMPARED = 3;
const EXPLAINED = 2;
/** A cell of up to this many characters is never broken. */
const SHORT_CELL = 12;
const NUMBER = /^[-−]?[\d,.]+( ?[kMG]?i?B|%)?$/;

function cellsOf(scene, { board, phrase }) {
  return scene.words.cells(phrase).slice(0, board.columns.length);
}

export function listTable(frame, { board, entries }) {
  const rows = entries.map(({ row }) => {
    const isCurrent = frame.focus && row.node === frame.step.node;
    const cells = cellsOf(frame.scene, row).map((pieces) =>
      element(`td.${plain(pieces).length > SHORT_CELL ? "" : "nowrap"}`, {}, sentence(pieces)),
    );
    return element(`tr.${isCurrent ? "current" : ""}.${row.look && `is-${row.look}`}`, {}, cells);
  });
  const headings = board.columns.map((column) => element("th", {}, column));
  headings.forEach((heading, column) => {
    const cells = rows.map((row) => row.children[column]).filter(Boolean);
    const isNumeric = column > 0 && cells.every((cell) => NUMBER.test(cell.textContent));
    if (isNumeric) for (const cell of [heading, ...cells]) cell.classList.add("number");
  });
  return element("table.list", {}, element("tr", {}, headings), rows);
}

/** A column for each contender, and a row for each criterion, in the order of comparing. */
function comparisonTable(frame, { board, entries, decided }) {
  const { scene } = frame;
  const shown = entries.slice(0, COMPARED);
  const headings = shown.map(({ row }, place) => {
    const rank = decided && element(`span.rank.${place ? "" : "first"}`, {}, String(place + 1));
    return element(
      "th",
      {},
      rank,
      element(
        "a",
        {
          href: "#",
          "data-node": row.node,
          title: scene.boxes[row.node].full_name || scene.boxes[row.node].name,
        },
        scene.boxes[row.node].name,
      ),
    );
  });
  const cells = shown.map(({ row }) => cellsOf(scene, row));
  const rows = board.columns.map((column, part) => {
    const isDeciding = shown.some((entry) => entry.lostOn === part);
    const values = shown.map((entry, place) => {
      const verdict = entry.lostOn === part ? "problem" : isDeciding && place === 0 ? "good" : "";
      const sign = { problem: "✕ ", good: "✓ " }[verdict];
      return element(`td.${verdict}`, {}, sign, sentence(cells[place][part]));
    });
    return element(`tr.${isDeciding ? "deciding" : ""}`, {}, element("td", {}, column), values);
  });
  const corner = element("th", {}, tr("Compared in order"));
  return element("table.list.comparison", {}, element("tr", {}, corner, headings), rows);
}

function letWin({ let_win: target }, scene, node) {
  if (!target) return null;
  const fillIn = (_, value) =>
    typeof value === "string" ? value.replace("{key}", () => scene.boxes[node].key) : value;
  const add = JSON.stringify(target, fillIn);
  return element("div.needs-server", {}, link({ add, about: node }, tr("Let it win")));
}

function reasons({ scene }, result, entries) {
  return entries.map((entry) => {
    const why = whyLost(result, entry);
    if (!why) return null;
    const [, reason, code] = scene.words.cells(why);
    const question = element("b", {}, tr("Why not {0}?", scene.boxes[entry.row.node].name), " ");
    return element(
      "div.card.why",
      {},
      question,
      sentence(reason),
      " ",
      code && tags(sentence(code).join("")),
      letWin(result.board, scene, entry.row.node),
    );
  });
}

function foldLabel(isUnfolded, hidden) {
  if (!isUnfolded) return hidden ? tr("{0:count} more", hidden) : tr("Why not the others?");
  return hidden ? tr("Show fewer ({0:count} are not listed)", hidden) : tr("Show fewer");
}

export function boardSection(frame, brief, isUnfolded, toggle) {
  const { board, total } = brief;
  const isComparison = board.layout === "comparison";
  const result = isUnfolded
    ? frame.inFull(board)
    : { ...brief, entries: brief.entries.slice(0, FOLDED_ROWS) };
  const table = isComparison ? comparisonTable(frame, result) : listTable(frame, result);
  const explained =
    isUnfolded || isComparison ? result.entries : result.entries.slice(0, 1 + EXPLAINED);
  const hidden = total - result.entries.length;
  const canFold = total > FOLDED_ROWS || (result.decided && explained.length < total);
  const more =
    canFold && element("a.more", { href: "#", onclick: toggle }, foldLabel(isUnfolded, hidden));
  const hint = board.layout === "lanes" ? "" : board.hint;
  const count = [thousands(total), hint].filter(Boolean).join(", ");
  const attributes = {
    "data-testid": board.criteria.length ? "frontier" : "board",
    "data-title": board.title,
  };
  return element(
    "section",
    attributes,
    kicker(board.title, count),
    table,
    reasons(frame, result, explained),
    more,
  );
}
