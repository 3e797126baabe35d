// Two scenes, and what belongs together in them. skviz/views/sides/both.py defines the data.

import { NO_NODE } from "#player/state/scene.js";

export const [A, B] = [0, 1];

export class Match {
  #twins;
  #columns;
  #steps = null;
  /** While the scenes are aligned: each box and landmark, with the x that it has alone. */
  #alone = new Map();

  constructor(scenes, { names, twins, columns, differences, parting }) {
    Object.assign(this, { scenes, names, parting });
    const inA = new Array(scenes[B].boxes.length).fill(NO_NODE);
    twins.forEach((twin, node) => twin !== NO_NODE && (inA[twin] = node));
    this.#twins = [twins, inA];
    this.#columns = columns;
    this.differences = differences;
  }

  /** The same node on the other side, or NO_NODE. */
  twin(side, node) {
    return node === NO_NODE ? NO_NODE : this.#twins[side][node];
  }

  /** Move the boxes so that twins stand one above the other. */
  align() {
    if (this.#alone.size) return;
    this.scenes.forEach((scene, side) => {
      const xs = this.#columns[side].flat();
      [...scene.boxes, ...scene.landmarks].forEach((item, place) => {
        this.#alone.set(item, item.x);
        item.x = xs[place];
      });
    });
  }

  release() {
    for (const [item, x] of this.#alone) item.x = x;
    this.#alone.clear();
  }

  /** The step of B that goes with a step of A. */
  stepInB(step) {
    const [a, b] = this.scenes;
    if (step === a.lastStep || !a.isWhole || !b.isWhole) return b.lastStep;
    if (step === this.parting?.[A]) return this.parting[B];
    this.#steps ??= this.#matchSteps();
    return this.#steps[step];
  }

  /** A step about a node goes with the same turn of its twin, in the same phase. Any other keeps
   * pace for as long as B has such steps too. */
  #matchSteps() {
    const [a, b] = this.scenes;
    const matched = new Int32Array(a.steps.length);
    matchPhases(a, b).forEach((other, phase) => {
      const [start, stop] = spanOf(a, phase);
      const [first, end] = spanOf(b, other);
      const turns = turnsIn(b, first, end);
      let current = first - 1;
      for (let number = start; number < stop; number += 1) {
        const { node } = a.steps[number];
        const left = turns.get(this.twin(A, node));
        if (left) current = left.length > 1 ? left.pop() : left[0];
        else if (current + 1 < end && this.twin(B, b.steps[current + 1].node) === NO_NODE) {
          current += 1;
        }
        matched[number] = Math.min(Math.max(current, first), b.lastStep);
      }
    });
    return matched;
  }
}

function spanOf({ phases, steps }, phase) {
  return [phases[phase].start, phases[phase + 1]?.start ?? steps.length];
}

/** For each phase of A, the next of that name in B; or else the last; or else one in its place. */
function matchPhases(a, b) {
  let next = 0;
  return a.phases.map(({ label }, phase) => {
    const named = [...b.phases.keys()].filter((other) => b.phases[other].label === label);
    const found =
      named.find((other) => other >= next) ?? named.at(-1) ?? Math.min(phase, b.phases.length - 1);
    if (named.length) next = found + 1;
    return found;
  });
}

/** The steps about each node, the last first. */
function turnsIn(scene, first, end) {
  const turns = new Map();
  for (let number = end - 1; number >= first; number -= 1) {
    const { node } = scene.steps[number];
    if (node === NO_NODE) continue;
    if (!turns.has(node)) turns.set(node, []);
    turns.get(node).push(number);
  }
  return turns;
}
