// Reads the scene that skviz/scene.py defines, and indexes it by node and by step.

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
    index, key, name, search, spans: [], edges: [],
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

export class Scene {
  constructor(data) {
    this.boxes = data.boxes.map(readBox);
    this.words = new Words(data.words, (node) => this.boxes[node].name);
    this.steps = data.steps.map(readStep);
    this.lastStep = this.steps.length - 1;
    this.phases = data.phases.map(([start, label, context]) => ({ start, label, context }));
    this.lanes = data.lanes.map(([label, y, detail, search]) => ({ label, y, detail, search }));
    this.landmarks = data.landmarks.map(([x, label]) => ({ x, label }));
    this.members = data.members;
    this.bands = data.bands.map(readBand);
    this.bandIndex = new SpanIndex(this.bands);
    this.finalBands = this.bands.filter((band) => band.selection);
    this.legend = readLegend(data.legend);
    this.farLegend = readLegend(data.far_legend);
    this.legendNote = data.legend_note;
    this.names = {
      break: data.break_name,
      phase: data.phase_name,
      band: data.band_name,
      landmark: data.landmark_name,
    };
    this.boards = data.boards.map((board) => this.#readBoard(board));
    this.#readEdges(data.edges, data.edge_marks);
    for (const [start, stop, node, look] of data.marks) {
      this.boxes[node].spans.push({ start, stop, look });
    }
  }

  #byKey;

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

  #readEdges(rows, marks) {
    const edges = rows.map(([from, to, dotted], index) => {
      const edge = {
        id: `e${index}`,
        source: this.shown(from),
        target: this.shown(to),
        dotted,
        spans: [],
      };
      if (edge.source !== edge.target) {
        edge.source.edges.push(edge);
        edge.target.edges.push(edge);
      }
      return edge;
    });
    for (const [start, stop, index, look] of marks) edges[index].spans.push({ start, stop, look });
  }
}
