// Reads the scene that skviz/views/scene.py defines, and indexes it by node and by step.

import { rowReader } from "#player/state/rows.js";
import { SpanIndex, bisect } from "#player/state/spans.js";
import { Words } from "#player/state/words.js";

export const NO_NODE = -1;
export const STOP = { choice: 1, break: 2 };
const NODE = "node:";

/** The label, with the context unless the label has its own, as "Round 1 · initial" does. */
function withTitle(phase) {
  const { label, context } = phase;
  return { ...phase, title: context && !phase.names_context ? `${label}, ${context}` : label };
}

export class Scene {
  /** `held` is the scene that `data.changes` refers to, if it has any. */
  constructor(data, held) {
    this.token = data.token;
    this.#boxRows = data.changes ? held.#changedRows(data) : data.boxes;
    this.#readers = {
      box: rowReader(data.fields.Box, { index: 0, shownAs: 0, spans: null, edges: null }),
      edge: rowReader(data.fields.Edge, { id: "", spans: null }),
      step: rowReader(data.fields.Step),
      mark: rowReader(data.fields.Mark),
      band: rowReader(data.fields.Band),
      row: rowReader(data.fields.Row, { board: null }),
    };
    this.boxes = this.#boxRows.map((row, index) => this.#readBox(row, index));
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
    this.#edges = data.edges.map((row, index) => this.#readEdge(row, index));
    this.readSteps(data);
  }

  /** As they came, since a comparison moves the boxes. */
  #boxRows;
  #byKey;
  #edges;
  #readers;

  /** A long run comes as its ending first. Until the rest is read, `steps` begins with a hole. */
  get isWhole() {
    return this.has(0);
  }

  /** Take all that changes with the steps, in place of what it had. */
  readSteps(data) {
    for (const marked of [...this.boxes, ...this.#edges]) marked.spans = [];
    this.steps = [];
    data.steps.forEach(
      (row, place) => (this.steps[data.first_step + place] = this.#readers.step(row)),
    );
    this.lastStep = this.steps.length - 1;
    this.members = data.members;
    this.bands = data.bands.map(this.#readers.band);
    this.bandIndex = new SpanIndex(this.bands);
    this.finalBands = this.bands.filter((band) => band.selection);
    this.boards = data.boards.map((board) => this.#readBoard(board));
    this.#addMarks(this.boxes, data.marks);
    this.#addMarks(this.#edges, data.edge_marks);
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

  #changedRows({ changes, fields }) {
    const x = fields.Box.indexOf("x");
    const rows = this.#boxRows.map((row, index) => row.with(x, changes.xs[index]));
    for (const [index, row] of changes.others) rows[index] = row;
    return rows;
  }

  #readBox(row, index) {
    const box = this.#readers.box(row);
    box.index = index;
    box.shownAs = box.host === NO_NODE ? index : box.host;
    box.edges = [];
    return box;
  }

  #addMarks(marked, rows) {
    for (const mark of rows.map(this.#readers.mark)) marked[mark.index].spans.push(mark);
  }

  #readBoard({ rows, ...board }) {
    const spans = rows.map(this.#readers.row);
    for (const row of spans) {
      row.board = board;
      if (row.node !== NO_NODE) this.boxes[row.node].spans.push(row);
    }
    board.index = new SpanIndex(spans);
    return board;
  }

  #readEdge(row, index) {
    const edge = this.#readers.edge(row);
    edge.id = `e${index}`;
    edge.source = this.shown(edge.source);
    edge.target = this.shown(edge.target);
    if (edge.source !== edge.target) {
      edge.source.edges.push(edge);
      edge.target.edges.push(edge);
    }
    return edge;
  }
}
