// Small scenes, in the form that Python sends.

import { Scene } from "../../assets/js/state/scene.js";

export function box(key, name, { x = 0, y = 0, search = "", host = -1 } = {}) {
  return [key, name, x, y, 60, 52, "box", "neutral", name, "", "", search, false, host];
}

export function step(node, { tag = "", stops = 0, wanted = [], also = [] } = {}) {
  return [node, ["step", node], tag, stops, wanted, also, null];
}

export function scene(parts) {
  const words = {
    step: "Pick | picks {0} | why",
    row: "{0} | waits",
    lost: "brief | {1:node} lost",
  };
  const lists = ["boxes", "edges", "marks", "edge_marks", "boards", "lanes", "members", "bands"];
  const empty = [...lists, "landmarks", "legend", "far_legend"].map((name) => [name, []]);
  return new Scene({
    ...Object.fromEntries(empty),
    words,
    steps: [step(-1)],
    first_step: 0,
    phases: [[0, "All", ""]],
    ...parts,
  });
}
