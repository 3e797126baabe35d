import assert from "node:assert/strict";
import test from "node:test";

import { hitTest, matchesPattern, parseBreakpoint } from "#player/state/breakpoints.js";
import { historyOf } from "#player/state/history.js";
import { hitsAt } from "#player/state/hits.js";
import { formatPlace, parsePlace } from "#player/state/place.js";
import { STOP } from "#player/state/scene.js";
import { Search } from "#player/state/search.js";
import { matchingStep, seek, seekPhase, seekStop } from "#player/state/seek.js";
import { box, scene, step } from "./scenes.js";

const boxes = [
  box("12", "#12 MatMul"),
  box("2", "#2 Add", { search: "t_22" }),
  box("7", "#7 Cast", { search: "t_2" }),
];
const steps = [
  step(-1),
  step(0),
  step(1, { stops: STOP.choice }),
  step(-1, { tag: "CUT WIDE", also: [2] }),
  step(0),
  step(-1),
];
const run = scene({
  boxes,
  steps,
  phases: [
    { start: 0, label: "First", context: "" },
    { start: 3, label: "Second", context: "" },
  ],
});

function hits(typed) {
  return [...run.steps.keys()].filter((number) =>
    hitTest(run, [parseBreakpoint(run, typed)])(run.steps[number]),
  );
}

test("seeking never stays on the step that it starts from", () => {
  assert.equal(seekStop(run, 0, 1, STOP.choice), 2);
  assert.equal(seekStop(run, 2, 1, STOP.choice), null);
  assert.equal(
    seek(run, 4, -1, (each) => each.node === 0),
    1,
  );
});

test("going back by phase first returns to the start of this one", () => {
  assert.deepEqual(
    [seekPhase(run, 4, -1), seekPhase(run, 3, -1), seekPhase(run, 1, 1), seekPhase(run, 3, 1)],
    [3, 0, 3, 5],
  );
});

test("a breakpoint is a node, a code or a pattern, by what was typed", () => {
  assert.deepEqual(hits("#12"), [1, 4]);
  assert.deepEqual(hits("wide"), [3]);
  assert.deepEqual(hits("c*t"), [3]);
});

test("only a star is special in a pattern", () => {
  assert.ok(matchesPattern("a*[0]", "xA_b[0]"));
  assert.ok(!matchesPattern("a.c", "abc"));
});

test("a node's history has the steps that decide about it", () => {
  assert.deepEqual(
    historyOf(run, 0).map((entry) => entry.step),
    [1, 4],
  );
  assert.deepEqual(
    historyOf(run, 2).map((entry) => entry.step),
    [3],
  );
});

test("search puts an exact id first, then whole words", () => {
  const labels = (typed) => new Search(run).find(typed).map((found) => found.label);
  assert.equal(labels("2")[0], "#2 Add");
  assert.deepEqual(labels("T_2"), ["#7 Cast", "#2 Add"]);
});

test("a what-if stays at the same node's decision", () => {
  const other = scene({ boxes, steps: [step(-1), step(1), step(0), step(-1)] });
  assert.equal(matchingStep(run, 1, other), 2);
  assert.equal(matchingStep(run, run.lastStep, other), other.lastStep);
});

test("a place survives the address bar", () => {
  const breakpoints = [{ kind: "name", value: "a&b: 名*" }];
  const place = {
    step: 3,
    selection: "node:a#b",
    tab: "steps",
    viewport: [-18, 0, 0.25],
    breakpoints,
  };
  assert.deepEqual(parsePlace(formatPlace(place)), place);
});

test("nonsense in the address bar is passed over", () => {
  assert.deepEqual(parsePlace("#step=x&view=1_2_0&break=other:1"), {});
});

const hashed = scene({
  boxes: [
    box("1", "#1 Add", { search: "Add_0123456789abcdef0123 nodeId 1 sym_728_dim_0" }),
    box("2", "#2 Cast", { search: "Cast_77add0123456789abcde scopeId 3427 ubTensor_25" }),
    box("3427", "#3427 COPY_IN", { search: "scopeId 34270" }),
  ],
  steps: [step(0), step(1)],
  codes: ["NONE"],
  id_labels: ["scopeId"],
  findable: [{ label: "leaf1_9", search: "9912837", link: { set: { function: "leaf1_9" } } }],
});

test("a short pattern does not match inside a hash, and a piece of the hash does", () => {
  const hits = (value) => hashed.steps.map(hitTest(hashed, [{ kind: "name", value }]));
  assert.deepEqual(hits("Add"), [true, false]);
  assert.deepEqual(hits("77add0123"), [false, true]);
});

test("a reason that the run lacks is still a reason", () => {
  const kinds = ["DEADLOCK_DETECTED", "none", "COPY_IN"].map(
    (text) => parseBreakpoint(hashed, text).kind,
  );
  assert.deepEqual(kinds, ["code", "code", "name"]);
});

test("search takes text as it was pasted", () => {
  const labels = (text) => new Search(hashed).find(text).map((found) => found.label);
  for (const text of ["scope id: 3427", '"scopeId": 3427,', "scope_id=3427", "≈ubTensor_25"]) {
    assert.deepEqual(labels(text), ["#2 Cast"], text);
  }
  assert.deepEqual(labels("sym_728_dim_0"), ["#1 Add"]);
  assert.deepEqual(labels('"hash": "9912837"'), ["leaf1_9"]);
  assert.deepEqual(labels("a: ("), []);
});

test("an id that no scope has is not taken for a node's", () => {
  const search = new Search(hashed);
  assert.deepEqual(search.find("scope id: 2"), []);
  assert.equal(search.lack("scope id: 2"), "Nothing in this run has the scopeId 2");
});

test("a click means a thin bar nearby before the wide one beneath it", () => {
  const [wide, thin, far] = [
    [0, 50],
    [50, 0],
    [60, 1],
  ].map(([x, width]) => ({ x, width, y: 0, height: 10 }));
  assert.deepEqual(hitsAt({ x: 48, y: 5 }, [wide, thin, far]), [thin, wide]);
  assert.deepEqual(hitsAt({ x: 48, y: 15 }, [wide, thin, far]), []);
});
