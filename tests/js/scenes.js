// Small scenes, in the form that Python sends.

import { Scene } from "#player/state/scene.js";

// The order of these is the tests' own: the player takes it from the scene.
const fields = {
  Box: "key name x y width height shape tone label foot caption search far host full_name".split(
    " ",
  ),
  Edge: "source target dotted".split(" "),
  Step: "node phrase tag stops wanted also spotlight".split(" "),
  Mark: "start stop index look".split(" "),
  Band: "start stop low high title grows selection failed flag trigger search".split(" "),
  Row: "start stop node phrase order look".split(" "),
};

export function box(key, name, { x = 0, y = 0, search = "", host = -1 } = {}) {
  return [key, name, x, y, 60, 52, "box", "neutral", name, "", "", search, false, host, ""];
}

export function step(node, { tag = "", stops = 0, wanted = [], also = [] } = {}) {
  return [node, ["step", node], tag, stops, wanted, also, null];
}

export function scene(parts, held) {
  const words = {
    step: "Pick | picks {0} | why",
    row: "{0} | waits",
    lost: "brief | {1:node} lost",
  };
  const lists = ["boxes", "edges", "marks", "edge_marks", "boards", "lanes", "members", "bands"];
  const empty = [...lists, "landmarks", "legend", "far_legend", "findable", "codes"].map((name) => [
    name,
    [],
  ]);
  return new Scene(
    {
      ...Object.fromEntries(empty),
      fields,
      words,
      steps: [step(-1)],
      first_step: 0,
      phases: [{ start: 0, label: "All", context: "" }],
      ...parts,
    },
    held,
  );
}
