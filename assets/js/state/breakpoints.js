// A breakpoint is {kind, value}: a node's key, a pattern for names, or one of the compiler's codes.

import { NO_NODE } from "#player/state/scene.js";

export function codesOf(scene) {
  const tags = new Set(scene.steps.map((step) => step.tag));
  return [...new Set([...tags].flatMap((tag) => tag.split(" ")))].filter(Boolean).sort();
}

/** What the user means by what they typed: a code, else a node, else a pattern. */
export function parseBreakpoint(scene, typed) {
  const text = typed.trim();
  if (codesOf(scene).includes(text.toUpperCase())) {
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

/** A test of whether a step hits any of the breakpoints. */
export function hitTest(scene, breakpoints) {
  const valuesOf = (kind) =>
    breakpoints.filter((point) => point.kind === kind).map((point) => point.value);
  const [keys, patterns, codes] = ["node", "name", "code"].map(valuesOf);
  const isMarked = (node) => {
    const { key, name, search } = scene.boxes[node];
    return (
      keys.includes(key) || patterns.some((pattern) => matchesPattern(pattern, `${name} ${search}`))
    );
  };
  return (step) =>
    (step.node !== NO_NODE && isMarked(step.node)) ||
    step.also.some(isMarked) ||
    (codes.length > 0 && step.tag.split(" ").some((code) => codes.includes(code)));
}
