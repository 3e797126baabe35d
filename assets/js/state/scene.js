// Reads the scene that skviz/views/scene.py defines, and indexes it by node and by step.

import { Table } from "#player/state/columns.js";
import { Band, Box, Edge, Mark, NO_NODE, Row, Step } from "#player/state/rows.js";
import { SpanIndex, bisect } from "#player/state/spans.js";
import { Words } from "#player/state/words.js";

export { NO_NODE };
export const STOP = { choice: 1, break: 2 };
const NODE = "node:";

/** The label, with the context unless the label has its own, as "Round 1 · initial" does. */
function withTitle(phase) {
  const { label, context } = phase;
  return { ...phase, title: context && !phase.names_context ? `${label}, ${context}` : label };
}

export class Scene {
  /** `data` is from `unpack`. `held` is the scene whose boxes `data` may have left out. */
  constructor(data, held) {
    this.token = data.token;
    this.#boxTable = new Table(data.boxes, data.lines, held?.#boxTable);
    this.boxes = this.#boxTable.read(Box);
    this.words = new Words(
      data.words,
      (node) => this.boxes[node].name,
      (node) => this.boxes[node].full_name,
    );
    this.phases = data.phases.map(withTitle);
    this.lanes = data.lanes;
    this.landmarks = data.landmarks;
    this.findable = data.findable;
    this.codes = data.codes;
    this.idLabels = data.id_labels ?? [];
    this.legend = data.legend;
    this.farLegend = data.far_legend;
    this.legendNote = data.legend_note;
    this.overlays = data.overlays ?? [];
    /** The one on show, or null. */
    this.overlay = this.overlays[0] ?? null;
    this.names = {
      break: data.break_name,
      breaks: data.breaks_heading,
      phase: data.phase_name,
      band: data.band_name,
      landmark: data.landmark_name,
    };
    this.#edges = new Table(data.edges, data.lines).read(Edge, this);
    for (const edge of this.#edges.filter(({ source, target }) => source !== target)) {
      edge.source.edges.push(edge);
      edge.target.edges.push(edge);
    }
    this.readSteps(data);
  }

  #boxTable;
  #byKey;
  #edges;

  /** A long run comes as its ending first. Until the rest is read, `steps` begins with a hole. */
  get isWhole() {
    return this.has(0);
  }

  /** Take all that changes with the steps, in place of what it had. */
  readSteps(data) {
    const read = (table, Kind, extra) => new Table(table, data.lines).read(Kind, extra);
    if (this.steps) for (const marked of [...this.boxes, ...this.#edges]) marked.spans = [];
    this.steps = [];
    for (const step of read(data.steps, Step)) {
      this.steps[data.first_step + step.place] = step;
    }
    this.lastStep = this.steps.length - 1;
    this.members = data.members;
    this.bands = read(data.bands, Band);
    this.bandIndex = new SpanIndex(this.bands);
    this.finalBands = this.bands.filter((band) => band.selection);
    this.boards = data.boards.map(({ rows, ...board }) =>
      this.#index(board, read(rows, Row, board)),
    );
    this.#addMarks(this.boxes, read(data.marks, Mark));
    this.#addMarks(this.#edges, read(data.edge_marks, Mark));
  }

  /** The nearest step that the run has. A negative number counts from the end. */
  within(number) {
    const { lastStep } = this;
    return Math.max(0, Math.min(number < 0 ? lastStep + 1 + number : number, lastStep));
  }

  /** Whether that step has come. */
  has(number) {
    return this.within(number) in this.steps;
  }

  /** The numbers of the steps that pass the test. */
  stepsWhere(passes) {
    const numbers = [];
    this.steps.forEach((step, number) => passes(step, number) && numbers.push(number));
    return numbers;
  }

  /** The box that is drawn for a node, which may be folded into another. */
  shown(node) {
    return this.boxes[this.boxes[node].shownAs];
  }

  selectionOf(node) {
    return NODE + this.boxes[node].key;
  }

  /** The node that a selection names, or NO_NODE. */
  nodeOf(selection) {
    if (!selection.startsWith(NODE)) return NO_NODE;
    this.#byKey ??= new Map(this.boxes.map((box) => [box.key, box.index]));
    return this.#byKey.get(selection.slice(NODE.length)) ?? NO_NODE;
  }

  phaseAt(step) {
    return Math.max(0, bisect(this.phases, (phase) => phase.start <= step) - 1);
  }

  #addMarks(marked, marks) {
    for (const mark of marks) {
      const { index, count } = mark;
      for (let place = index; place < index + count; place += 1) marked[place].spans.push(mark);
    }
  }

  #index(board, spans) {
    for (const row of spans) {
      if (row.node !== NO_NODE) this.boxes[row.node].spans.push(row);
    }
    board.index = new SpanIndex(spans);
    return board;
  }
}
