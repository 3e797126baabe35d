import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { speak } from "#player/state/language.js";
import { Words, plain, tr } from "#player/state/words.js";

// tests/test_words.py holds Python to the same cases.
const { table, cases } = JSON.parse(readFileSync(new URL("phrases.json", import.meta.url)));

test("phrases read as they do in Python", () => {
  const words = new Words(table, (node) => `n${node}`);
  for (const [phrase, text] of cases) assert.equal(words.text(phrase), text);
});

test("a bar in a name does not start a new cell", () => {
  const words = new Words({ row: "{0} | second" }, String);
  assert.deepEqual(words.cells(["row", "a | b"]).map(plain), ["a | b", "second"]);
});

test("a translation may reorder its values, and a message without one stays English", (t) => {
  t.after(() => speak({}));
  speak({ "{0} of {1:step/steps}": "{1:count} 步中的 {0}" });

  assert.equal(tr("{0} of {1:step/steps}", "{1}", 1200), "1,200 步中的 {1}");
  assert.equal(tr("{0:step/steps}", 1), "1 step");
  assert.equal(tr("constructor"), "constructor");
});
