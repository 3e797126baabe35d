// Small scenes, in the form that Python sends.

import { unpack } from "#player/state/columns.js";
import { Scene } from "#player/state/scene.js";

// The tests write rows, with the fields in this order.
const fields = {
  Box: "key name x y width height shape tone label foot caption search far host full_name".split(
    " ",
  ),
  Edge: "source target dotted".split(" "),
  Step: "node phrase tag stops wanted also spotlight".split(" "),
  Mark: "start stop index look count".split(" "),
  Band: "start stop low high title grows selection failed flag trigger search".split(" "),
  Row: "start stop node phrase order look".split(" "),
};

const TABLES = {
  boxes: "Box",
  edges: "Edge",
  steps: "Step",
  marks: "Mark",
  edge_marks: "Mark",
  bands: "Band",
};
const BLOCK_ROWS = 2;

/** Adds the blocks to `lines`. */
function table(kind, rows, lines) {
  const blocks = [];
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    blocks.push(rows.slice(start, start + BLOCK_ROWS));
  }
  const column = (place) =>
    blocks.map((block) => lines.push(JSON.stringify(block.map((row) => row[place]))) - 1);
  const columns = Object.fromEntries(fields[kind].map((field, place) => [field, column(place)]));
  return { count: rows.length, columns, block_rows: BLOCK_ROWS };
}

export function box(key, name, { x = 0, y = 0, search = "", host = -1 } = {}) {
  return [key, name, x, y, 60, 52, "box", "neutral", name, "", "", search, false, host, ""];
}

export function step(node, { tag = "", stops = 0, wanted = [], also = [] } = {}) {
  return [node, ["step", node], tag, stops, wanted, also, null];
}

export function sceneData(parts) {
  const words = {
    step: "Pick | picks {0} | why",
    row: "{0} | waits",
    lost: "brief | {1:node} lost",
  };
  const lines = [""];
  const data = { steps: [step(-1)], ...parts };
  for (const [name, kind] of Object.entries(TABLES)) {
    data[name] = table(kind, data[name] ?? [], lines);
  }
  data.boards = (data.boards ?? []).map((board) => ({
    ...board,
    rows: table("Row", board.rows, lines),
  }));
  const lists = ["lanes", "members", "landmarks", "legend", "far_legend", "findable", "codes"];
  lines[0] = JSON.stringify({
    ...Object.fromEntries(lists.map((name) => [name, []])),
    words,
    first_step: 0,
    phases: [{ start: 0, label: "All", context: "" }],
    ...data,
  });
  return unpack(new TextEncoder().encode(lines.join("\n")));
}

export function scene(parts) {
  return new Scene(sceneData(parts));
}
