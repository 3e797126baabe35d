import assert from "node:assert/strict";
import test from "node:test";

import { Match } from "#player/sides/match.js";
import { box, scene, step } from "./scenes.js";

function run(nodes, phases = { All: 0 }) {
  return scene({
    boxes: ["x", "y", "z"].map((name) => box(name, name)),
    steps: nodes.map((node) => step(node)),
    phases: Object.entries(phases).map(([label, start]) => ({ label, start })),
  });
}

function matched(a, b, parting = null) {
  const match = new Match([a, b], { twins: [0, 1, 2], parting });
  return a.steps.map((_, number) => match.stepInB(number));
}

test("a run beside itself keeps to the same step", () => {
  const nodes = [-1, 0, -1, -1, 1, 0, 2, -1];
  assert.deepEqual(matched(run(nodes), run(nodes)), [...nodes.keys()]);
});

test("B shows its own turn of the same node, but its own choice where they part", () => {
  assert.deepEqual(matched(run([0, 1, 2, -1]), run([2, 0, 1, -1]), [0, 0]), [0, 2, 0, 3]);
});

test("a phase that only B has is passed over", () => {
  const a = run([0, 1, 0, 1, -1], { First: 0, Last: 2 });
  const b = run([0, 1, 1, 0, 0, 1, -1], { First: 0, Extra: 2, Last: 4 });
  assert.deepEqual(matched(a, b), [0, 1, 4, 5, 6]);
});
