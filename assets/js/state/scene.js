// Reads the scene that skviz/views/scene.py defines, and indexes it by node and by step.

import { SpanIndex, bisect } from "./spans.js";
import { Words } from "./words.js";

export const NO_NODE = -1;
export const STOP = { choice: 1, break: 2 };
const NODE = "node:";

export function readSpotlight(row) {
  if (!row) return null;
  const [nodes, path, notes, bands] = row;
  return { nodes, path, notes, bands };
}

function readBox(row, index) {
  const [key, name, x, y, width, height, shape, tone, label, foot, caption, search, far, host] =
    row;
  const shownAs = host === NO_NODE ? index : host;
  // prettier-ignore
  return {
    index, key, name, search, spans: null, edges: [],
    x, y, width, height, shape, tone, label, foot, caption, far, shownAs,
  };
}

function readStep([node, phrase, tag, stops, wanted, also, spotlight]) {
  return { node, phrase, tag, stops, wanted, also, spotlight: readSpotlight(spotlight) };
}

function readBand(row) {
  const [start, stop, low, high, title, grows, selection, failed, flag, trigger, search] = row;
  return { start, stop, low, high, title, grows, selection, failed, flag, trigger, search };
}

function readLegend(rows) {
  return rows.map(([label, look, shape, tone]) => ({ label, look, shape, tone }));
}

function addMarks(marked, rows) {
  for (const [start, stop, index, look] of rows) marked[index].spans.push({ start, stop, look });
}

export class Scene {
  constructor(data) {
    this.boxes = data.boxes.map(readBox);
    this.words = new Words(data.words, (node) => this.boxes[node].name);
    this.phases = data.phases.map(([start, label, context]) => ({ start, label, context }));
    this.lanes = data.lanes.map(([label, y, detail, search]) => ({ label, y, detail, search }));
    this.landmarks = data.landmarks.map(([x, label]) => ({ x, label }));
    this.legend = readLegend(data.legend);
    this.farLegend = readLegend(data.far_legend);
    this.legendNote = data.legend_note;
    this.names = {
      break: data.break_name,
      phase: data.phase_name,
      band: data.band_name,
      landmark: data.landmark_name,
    };
    this.#edges = data.edges.map((row, index) => this.#readEdge(row, index));
    this.readSteps(data);
  }

  #byKey;
  #edges;

  /** A long run comes as its ending first. Until the rest is read, `steps` begins with a hole. */
  get isWhole() {
    return this.has(0);
  }

  /** Take all that changes with the steps, in place of what it had. */
  readSteps(data) {
    for (const marked of [...this.boxes, ...this.#edges]) marked.spans = [];
    this.steps = [];
    data.steps.forEach((row, place) => (this.steps[data.first_step + place] = readStep(row)));
    this.lastStep = this.steps.length - 1;
    this.members = data.members;
    this.bands = data.bands.map(readBand);
    this.bandIndex = new SpanIndex(this.bands);
    this.finalBands = this.bands.filter((band) => band.selection);
    this.boards = data.boards.map((board) => this.#readBoard(board));
    addMarks(this.boxes, data.marks);
    addMarks(this.#edges, data.edge_marks);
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

  #readBoard({ rows, criteria, ...rest }) {
    const board = { ...rest, criteria: criteria.map(([lost, prefers]) => ({ lost, prefers })) };
    const spans = rows.map(([start, stop, node, phrase, order, look]) => {
      const row = { start, stop, look, node, phrase, order, board };
      if (node !== NO_NODE) this.boxes[node].spans.push(row);
      return row;
    });
    board.index = new SpanIndex(spans);
    return board;
  }

  #readEdge([from, to, dotted], index) {
    const edge = { id: `e${index}`, source: this.shown(from), target: this.shown(to), dotted };
    if (edge.source !== edge.target) {
      edge.source.edges.push(edge);
      edge.target.edges.push(edge);
    }
    return edge;
  }
}
