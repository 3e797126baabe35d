// A span is anything that holds from step `start` until just before step `stop`.

const BLOCK = 128;

export function holds(span, step) {
  return span.start <= step && step < span.stop;
}

/** Finds the spans that hold at a step. Neighbours in the list are mostly neighbours in time, so
 * whole blocks can be passed over, and a jump costs the same as a step. */
export class SpanIndex {
  #blocks = [];

  constructor(spans) {
    for (let first = 0; first < spans.length; first += BLOCK) {
      const block = { start: Infinity, stop: 0, members: spans.slice(first, first + BLOCK) };
      for (const { start, stop } of block.members) {
        block.start = Math.min(block.start, start);
        block.stop = Math.max(block.stop, stop);
      }
      this.#blocks.push(block);
    }
  }

  at(step) {
    const found = [];
    for (const block of this.#blocks) {
      if (!holds(block, step)) continue;
      for (const span of block.members) {
        if (holds(span, step)) found.push(span);
      }
    }
    return found;
  }
}

/** The number of leading items for which `isBefore` is true, in a list sorted by that. */
export function bisect(items, isBefore) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
