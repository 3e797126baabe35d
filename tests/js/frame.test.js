import assert from "node:assert/strict";
import test from "node:test";

import { Frame } from "#player/state/frame.js";
import { Scene } from "#player/state/scene.js";
import { SpanIndex, holds } from "#player/state/spans.js";
import { box, scene, sceneData, step } from "./scenes.js";

const boxes = [box("a", "A"), box("b", "B"), box("c", "C")];

function contest(steps) {
  const row = (node, order) => [0, 9, node, ["row", node], order, "candidate"];
  const criteria = [
    { lost: "lost", prefers: "different" },
    { lost: "lost", prefers: "same" },
    { lost: "lost", prefers: "lowest" },
  ];
  const rows = [row(0, [0, 1, 10]), row(1, [1, 2, 11]), row(2, [2, 1, 12])];
  return scene({ boxes, steps, boards: [{ title: "Heap", columns: ["One"], rows, criteria }] });
}

test("the index finds exactly the spans that hold", () => {
  const spans = Array.from({ length: 1000 }, (_, n) => ({
    start: (n * 7) % 300,
    stop: ((n * 7) % 300) + (n % 11),
  }));
  const index = new SpanIndex(spans);
  for (let number = 0; number < 320; number += 1) {
    assert.deepEqual(
      index.at(number),
      spans.filter((span) => holds(span, number)),
    );
  }
});

test("a node is ahead until a mark or the step gives it a look", () => {
  const steps = [step(-1), step(0), step(1)];
  const built = scene({
    boxes,
    steps,
    marks: [
      [1, 3, 0, "done", 2],
      [0, 3, 2, "problem", 1],
    ],
  });
  const looks = (number) => built.boxes.map((each) => new Frame(built, number).looksOf(each));

  assert.deepEqual(looks(0), [["ahead"], ["ahead"], ["problem", "ahead"]]);
  assert.deepEqual(looks(2), [["done"], ["done", "now"], ["problem", "ahead"]]);
});

test("a folded node's step highlights its host", () => {
  const built = scene({ boxes: [box("a", "A"), box("w", "W", { host: 0 })], steps: [step(1)] });
  assert.equal(new Frame(built, 0).focus.key, "a");
});

test("each loser lost on the first criterion in which it differs from the winner", () => {
  const built = contest([step(2, { wanted: [0, 1] })]);
  const [{ entries, decided }] = new Frame(built, 0).boards;

  assert.ok(decided);
  assert.deepEqual(
    entries.map(({ row, lostOn }) => [row.node, lostOn]),
    [
      [2, -1],
      [1, 1],
      [0, 0],
    ],
  );
});

test("criteria that want nothing are ties", () => {
  const built = contest([step(0, { wanted: [null, null] })]);
  assert.deepEqual(
    new Frame(built, 0).boards[0].entries.map(({ lostOn }) => lostOn),
    [-1, 2, 2],
  );
});

test("nobody loses at a step that is about another node", () => {
  const frame = new Frame(contest([step(1)]), 0);
  assert.equal(frame.boards[0].decided, false);
  assert.equal(frame.ranks().size, 0);
});

test("a growing band gains a member with each step, up to its size", () => {
  const band = [1, 9, 0, 2, ["row", 0], true, "", false, "", -1, ""];
  const built = scene({
    boxes,
    steps: [0, 0, 0, 1, 2].map((node) => step(node)),
    members: [0, 1],
    bands: [band],
  });
  assert.deepEqual(
    [1, 2, 3, 4].map((number) => new Frame(built, number).endOf(built.bands[0])),
    [0, 1, 2, 2],
  );
});

test("a scene may leave out blocks of boxes that another has, as those came", () => {
  const held = scene({ boxes });
  held.boxes[0].y = 99;
  const data = sceneData({ boxes: [box("a", "X", { x: 1 }), box("b", "Y"), box("c", "New")] });
  data.boxes.columns.name[0] = data.boxes.columns.y[0] = null;

  const changed = new Scene(data, held);

  const seen = changed.boxes.map(({ name, x, y }) => `${name} ${x} ${y}`);
  assert.deepEqual(seen, ["A 1 0", "B 0 0", "New 0 0"]);
  assert.equal(held.boxes[0].x, 0);
});
