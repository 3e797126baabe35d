// Where the keys that move by more than one step lead.

import { NO_NODE } from "#player/state/scene.js";

/** The nearest step in `direction` (1 or -1) that passes the test, or null. */
export function seek(scene, from, direction, passes) {
  for (
    let number = from + direction;
    number >= 0 && number <= scene.lastStep;
    number += direction
  ) {
    if (passes(scene.steps[number])) return number;
  }
  return null;
}

export function seekStop(scene, from, direction, stop) {
  return seek(scene, from, direction, (step) => step.stops & stop);
}

export function seekPhase(scene, from, direction) {
  const starts = scene.phases.map((phase) => phase.start);
  if (direction > 0) return starts.find((start) => start > from) ?? scene.lastStep;
  return starts.findLast((start) => start < from) ?? 0;
}

/** The step of another run that decides about the same node, for staying put in a what-if. */
export function matchingStep(scene, number, other, about) {
  if (number === scene.lastStep) return other.lastStep;
  const node = about ?? scene.steps[number].node;
  const twin = node === NO_NODE ? NO_NODE : other.nodeOf(scene.selectionOf(node));
  const phase = other.phases[Math.min(scene.phaseAt(number), other.phases.length - 1)];
  if (twin === NO_NODE) return phase?.start ?? 0;

  const earlier = scene.steps.slice(scene.phases[scene.phaseAt(number)]?.start ?? 0, number);
  const turn = earlier.filter((step) => step.node === node).length;
  const turns = other.stepsWhere(
    (step, index) => step.node === twin && index >= (phase?.start ?? 0),
  );
  return turns[turn] ?? turns.at(-1) ?? phase?.start ?? 0;
}
