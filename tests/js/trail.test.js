import assert from "node:assert/strict";
import test from "node:test";

import { addressAfter, completed, partOf } from "#player/state/address.js";
import { advance, asked, newTrail } from "#player/state/trail.js";

const START = "dump=x";

function follow(trail, link, shown = START) {
  return advance(trail, { type: "follow", link, shown });
}

/** Calls `check` with each trail of many seeded walks, and a function that picks at random. */
function forAllTrails(check) {
  let seed = 1;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  for (let walk = 0; walk < 100; walk += 1) {
    let trail = newTrail(START);
    for (let move = 0; move < 30; move += 1) {
      const link = pick([
        { set: { heap: pick(["id", "custom", null]) } },
        { add: { edit: [pick(["a", "b"])] } },
        { settings: "per_op=true" },
        { open: pick(["start=", "dump=y", START]) },
        {},
      ]);
      const shown = pick([START, "dump=y"]);
      const type = pick(["follow", "follow", "follow", "undo", "redo", "visit", "withdraw"]);
      const before = structuredClone(trail);
      const next = advance(trail, { type, link, shown, id: pick(trail.entries).id });
      assert.deepEqual(trail, before);
      trail = next;
      check(trail, pick);
    }
  }
}

test("there is always one entry asked for, and no two share an id", () => {
  forAllTrails((trail) => {
    assert.ok(asked(trail));
    assert.equal(new Set(trail.entries.map(({ id }) => id)).size, trail.entries.length);
  });
});

test("the last action wins", () => {
  forAllTrails((trail, pick) => {
    const heap = pick(["id", "custom", null]);
    assert.equal(partOf(asked(follow(trail, { set: { heap } })).address, "heap"), heap);
  });
});

test("Undo takes back just the last change, and Redo makes it again", () => {
  forAllTrails((trail) => {
    const { address } = asked(trail);
    if (!partOf(address, "dump")) return;
    const changed = follow(trail, { add: { edit: ["a"] } }, address);
    const undone = advance(changed, { type: "undo" });
    assert.equal(asked(undone).address, address);
    assert.deepEqual(advance(undone, { type: "redo" }), changed);
    assert.equal(asked(advance(changed, { type: "withdraw" })).address, address);
  });
});

test("Undo never leaves the dump", () => {
  forAllTrails((trail) => {
    const dumps = [trail, advance(trail, { type: "undo" })].map((each) =>
      partOf(asked(each).address, "dump"),
    );
    assert.equal(dumps[0], dumps[1]);
  });
});

test("an edit that was made before counts again", () => {
  const edits = ["b=8", "b=16", "b=8"];
  const trail = edits.reduce(
    (each, edit) => follow(each, { add: { edit: [edit] } }),
    newTrail(START),
  );
  assert.deepEqual(new URLSearchParams(asked(trail).address).getAll("edit"), edits);
});

test("other settings keep the comparison, and missing ones go to the side that lacks them", () => {
  const pair = "dump=x&heap=id&versus=dump%3Dy";
  assert.equal(addressAfter(pair, { settings: "" }), "dump=x&versus=dump%3Dy");
  assert.equal(completed(pair, { cores: 4 }, true), `${pair}%26cores%3D4`);
  assert.equal(completed(pair, { cores: 4 }, false), "dump=x&cores=4&heap=id&versus=dump%3Dy");
});
