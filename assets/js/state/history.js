// What happened to one node, as steps to jump to.

import { plain, tr } from "#player/state/words.js";

export function historyOf(scene, node) {
  const entries = new Map();
  for (const { start, look } of scene.boxes[node].spans) {
    const item = scene.legend.find((candidate) => candidate.look === look && look !== "done");
    if (item && start > 0) entries.set(start, tr("Now {0}", item.label));
  }
  scene.steps.forEach((step, number) => {
    if (step.node === node || step.also.includes(node)) {
      entries.set(number, plain(scene.words.cells(step.phrase)[1]));
    }
  });
  return [...entries].sort(([one], [other]) => one - other).map(([step, text]) => ({ step, text }));
}
