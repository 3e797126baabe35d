// The Steps tab: a list of all steps, of which only the visible rows exist, and each lane's state.

import { STOP } from "#player/state/scene.js";
import { bisect } from "#player/state/spans.js";
import { plain, tr } from "#player/state/words.js";
import { listTable } from "#player/ui/boards.js";
import { byId, element, fill } from "#player/ui/dom.js";

const ROW_HEIGHT = 28;
/** Browsers cannot make an element much taller, so longer lists scroll faster than their rows. */
const TALLEST_LIST = 8_000_000;

export function mountSteps(player) {
  const rows = element("div.step-rows");
  const track = element("div", {}, rows);
  const list = element("div.step-list", { onscroll: () => showRows() }, track);
  const onlyChoices = element("input", { type: "checkbox", onchange: () => choose() });
  const heading = element(
    "div.step-heading",
    {},
    tr("Step"),
    element("label", {}, onlyChoices, " ", tr("real choices only")),
  );
  const lanes = element("div.lane-states", { "data-testid": "lanes" });
  fill(byId("steps"), element("div.step-column", {}, heading, list), lanes);
  let listed = [];

  const rowsOnShow = () => Math.max(1, Math.floor(list.clientHeight / ROW_HEIGHT));
  const pixelsPerRow = () => {
    const hiddenRows = Math.max(1, listed.length - rowsOnShow());
    return Math.min(ROW_HEIGHT, (TALLEST_LIST - list.clientHeight) / hiddenRows);
  };

  function choose() {
    listed = player.scene.stepsWhere((step) => !onlyChoices.checked || step.stops & STOP.choice);
    track.style.height = `${Math.min(TALLEST_LIST, listed.length * ROW_HEIGHT)}px`;
    follow();
  }

  function showRows() {
    const first = Math.round(list.scrollTop / pixelsPerRow());
    const shown = listed
      .slice(first, first + rowsOnShow() + 1)
      .map((number) => stepRow(player, number));
    const { isWhole } = player.scene;
    const empty = isWhole ? tr("Every pick had a single candidate.") : tr("Loading the steps…");
    fill(rows, isWhole && shown.length ? shown : element("p.empty", {}, empty));
  }

  function follow() {
    if (byId("steps").hidden) return;
    const place = bisect(listed, (number) => number < player.step);
    const first = Math.round(list.scrollTop / pixelsPerRow());
    if (place < first || place >= first + rowsOnShow()) {
      list.scrollTop = (place - Math.floor(rowsOnShow() / 2)) * pixelsPerRow();
    }
    showRows();
    showLanes(player, lanes);
  }

  player.on("load whole", choose);
  player.on("step dock", follow);
}

function stepRow(player, number) {
  const step = player.scene.steps[number];
  const [kind, headline] = player.scene.words.cells(step.phrase).map(plain);
  return element(
    `div.step-row.${number === player.step ? "current" : ""}`,
    { "data-step": number, title: headline },
    element("span", {}, String(number)),
    element("span", {}, headline),
    element(`span.${step.stops & STOP.break ? "problem" : "muted"}`, {}, kind),
  );
}

function showLanes({ scene, frame }, parent) {
  const board = scene.boards.find(({ layout }) => layout === "lanes");
  parent.hidden = !board;
  if (!board) return;
  const result = frame.inFull(board);
  fill(parent, result.total ? listTable(frame, result) : element("p.empty", {}, board.hint));
}
