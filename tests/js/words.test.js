import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { Words, plain } from "../../assets/js/state/words.js";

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
