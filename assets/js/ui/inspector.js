// The inspector: the step's sentence and boards, and the details of what is selected.

import { historyOf } from "#player/state/history.js";
import { NO_NODE } from "#player/state/scene.js";
import { tr } from "#player/state/words.js";
import { boardSection } from "#player/ui/boards.js";
import {
  byId,
  element,
  fill,
  kicker,
  link,
  sentence,
  showPanel,
  tags,
  whenStale,
} from "#player/ui/dom.js";
import { noteTools } from "#player/ui/notes.js";

const HISTORY_ENTRIES = 60;

export function mountInspector(player) {
  const stepPart = element("div", { id: "step-panel", "data-testid": "step" });
  const panel = element("div");
  const nodePart = element("div");
  const close = element(
    "button.dismiss",
    { "data-command": "dismiss", title: tr("Deselect (Esc)"), "aria-label": tr("Deselect") },
    "✕",
  );
  const detailsPart = element(
    "div",
    { id: "details", "data-testid": "details" },
    close,
    panel,
    nodePart,
  );
  const unfolded = new Set();
  fill(byId("inspector"), stepPart, detailsPart);

  function showStep() {
    const { frame } = player;
    const sections = frame.boards
      .filter(({ board, total }) => total && !(board.layout === "lanes" && player.tab === "steps"))
      .map((result) => {
        const toggle = () => {
          if (!unfolded.delete(result.board)) unfolded.add(result.board);
          showStep();
        };
        return boardSection(frame, result, unfolded.has(result.board), toggle);
      });
    fill(stepPart, stepSection(player), sections);
    arrange();
  }

  function showDetails() {
    const { details, selection } = player;
    showPanel(panel, details?.html ?? "");
    whenStale(panel, player, () => player.refreshDetails());
    showNode();
    detailsPart.hidden = !details;
    close.hidden = !selection;
    arrange();
  }

  function showNode() {
    const { scene, details, selectedNode } = player;
    const hasHistory = selectedNode !== NO_NODE && details && scene.isWhole;
    fill(nodePart, hasHistory && nodeSection(player, selectedNode));
  }

  /** Whatever the reader moved last is on top. */
  function arrange() {
    const detailsLead = Boolean(player.selectionLeads && player.details);
    const inspector = byId("inspector");
    if (inspector.classList.contains("details-lead") !== detailsLead) inspector.scrollTop = 0;
    inspector.classList.toggle("details-lead", detailsLead);
    // Until the cursor settles, these are still the details of an earlier step's node.
    detailsPart.classList.toggle(
      "stale",
      !player.selection && player.details?.selection !== stepSubject(player),
    );
  }

  player.on("board", (board) => {
    const sections = [...stepPart.querySelectorAll("section")];
    sections
      .find((section) => section.dataset.title === board?.title)
      ?.scrollIntoView({ block: "nearest" });
  });
  player.on("load", () => unfolded.clear());
  player.on("load step notes tab", showStep);
  player.on("load details notes breakpoints", showDetails);
  player.on("whole", showNode);
  player.on("select", () => {
    byId("inspector").scrollTop = 0;
    // A new selection replaces the old details when its own arrive, which avoids a flash.
    if (!player.selection) showDetails();
  });
}

function stepSubject({ scene, frame }) {
  return frame.step.node === NO_NODE ? "" : scene.selectionOf(frame.step.node);
}

function stepSection(player) {
  const { scene, frame } = player;
  const [kind, headline, explanation] = scene.words.cells(frame.step.phrase).map(sentence);
  return element(
    "section",
    {},
    kicker(tr("Step {0}", frame.number), kind),
    element("h2", {}, headline),
    explanation && element("p", {}, explanation),
    frame.step.tag && element("p.tags", {}, tags(frame.step.tag)),
    noteTools(player, `step:${frame.number}`),
  );
}

function nodeSection(player, node) {
  const { scene } = player;
  const history = historyOf(scene, node);
  const entries = history.slice(0, HISTORY_ENTRIES).map(({ step, text }) => {
    const phase = scene.phases[scene.phaseAt(step)];
    const where = element("small", {}, phase.title);
    return element(
      "li",
      {},
      link({ step }, tr("Step {0}", step)),
      element("span", {}, text, " ", where),
    );
  });
  const breakpoint = { kind: "node", value: scene.boxes[node].key };
  const label = player.hasBreakpoint(breakpoint) ? tr("● Remove breakpoint") : tr("○ Break here");
  const breakHere = element(
    "a",
    { href: "#", onclick: () => player.toggleBreakpoint(breakpoint) },
    label,
  );
  const cut =
    history.length > HISTORY_ENTRIES
      ? tr("the first {0} of {1}", HISTORY_ENTRIES, history.length)
      : "";
  return element(
    "section",
    { "data-testid": "history" },
    kicker(tr("History"), cut),
    entries.length
      ? element("ul.history", {}, entries)
      : element("p.muted", {}, tr("No step decides about it.")),
    noteTools(player, scene.selectionOf(node), breakHere),
  );
}
