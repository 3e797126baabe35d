// A breakpoint is {kind, value}: a node's key, a pattern for names, or one of the compiler's codes.

import { NO_NODE } from "#player/state/scene.js";

const CODE = /^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$/;
const HASH = /[0-9a-f]{16,}/gi;
/** A shorter pattern, such as `Add`, would be in a hash by chance. */
const PART_OF_A_HASH = /[0-9a-f]{8,}/i;

export function codesOf(scene) {
  const tags = new Set(scene.steps.map((step) => step.tag));
  return [...new Set([...tags].flatMap((tag) => tag.split(" ")))].filter(Boolean).sort();
}

/** What the user means by what they typed: a code, else a node, else a pattern. */
export function parseBreakpoint(scene, typed) {
  const text = typed.trim();
  const isNamed = (box) => isNamedBy(text, box);
  const isKnownCode = [...codesOf(scene), ...scene.codes].includes(text.toUpperCase());
  if (isKnownCode || (CODE.test(text) && !scene.boxes.some(isNamed))) {
    return { kind: "code", value: text.toUpperCase() };
  }
  const key = text.replace(/^#/, "");
  if (scene.nodeOf(`node:${key}`) !== NO_NODE) return { kind: "node", value: key };
  return { kind: "name", value: text };
}

export function sameBreakpoint(one, other) {
  return one.kind === other.kind && one.value === other.value;
}

/** Whether the parts of a pattern, between its stars, occur in this order, in any letter case. */
export function matchesPattern(pattern, text) {
  const lower = text.toLowerCase();
  let position = 0;
  for (const part of pattern.toLowerCase().split("*")) {
    position = lower.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return true;
}

function isNamedBy(pattern, { name, full_name, search }) {
  const text = [name, full_name, search].join(" ");
  return matchesPattern(pattern, PART_OF_A_HASH.test(pattern) ? text : text.replace(HASH, ""));
}

/** A test of whether a step hits any of the breakpoints. */
export function hitTest(scene, breakpoints) {
  const valuesOf = (kind) =>
    breakpoints.filter((point) => point.kind === kind).map((point) => point.value);
  const [keys, patterns, codes] = ["node", "name", "code"].map(valuesOf);
  const isMarked = (node) => {
    const box = scene.boxes[node];
    return keys.includes(box.key) || patterns.some((pattern) => isNamedBy(pattern, box));
  };
  return (step) =>
    (step.node !== NO_NODE && isMarked(step.node)) ||
    step.also.some(isMarked) ||
    (codes.length > 0 && step.tag.split(" ").some((code) => codes.includes(code)));
}
