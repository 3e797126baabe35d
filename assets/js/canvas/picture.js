// What one drawing of the stage shows; each layer draws its own part of it.

import { NO_NODE } from "#player/state/scene.js";

const NO_SPOTLIGHT = { nodes: [], path: [], notes: [], bands: [] };

export function compose(player, camera) {
  const { scene, frame, selectedNode } = player;
  const { projection, geometry } = camera;
  const spotlight = player.spotlight ?? NO_SPOTLIGHT;
  const [left, right] = [projection.sceneX(projection.left), projection.sceneX(projection.right)];
  const isVisible = (shape) => shape.runs.length > 0 && shape.right >= left && shape.left <= right;
  const shaped = (bands, endOf) => {
    return bands
      .map((band) => ({ band, shape: geometry.shapeOf(band, endOf(band)) }))
      .filter(({ shape }) => isVisible(shape));
  };
  const isFinal = frame.bands.some((band) => band.selection);
  const path = new Map();
  for (const [from, to] of spotlight.path) {
    const [source, target] = [scene.shown(from), scene.shown(to)];
    const id = `p${source.index}-${target.index}`;
    if (source !== target) path.set(id, { id, source, target });
  }
  return {
    scene,
    frame,
    camera,
    projection,
    looks: new Map(projection.boxes.map((box) => [box, frame.looksOf(box)])),
    selected: selectedNode === NO_NODE ? null : scene.shown(selectedNode),
    evidence: spotlight.nodes.map((node) => scene.shown(node)),
    path: [...path.values()],
    callouts: spotlight.notes.map(([node, text]) => ({ box: scene.shown(node), text })),
    outlined: new Set([player.selection, ...spotlight.bands].filter(Boolean)),
    bands: shaped(frame.bands, (band) => frame.endOf(band)),
    /** The groups of the result, while the stage shows an earlier state. */
    coming: isFinal || projection.far ? [] : shaped(scene.finalBands, (band) => band.high),
    flagged: flaggedBoxes(player),
    /** Filled by the layers, topmost last: {rect, title, link or action}. */
    targets: [],
    /** Filled by the layers: what they drew beside the nodes, for later ones to keep clear of. */
    taken: [],
  };
}

function flaggedBoxes({ scene, breakpoints, notes }) {
  const boxOf = (selection) => {
    const node = scene.nodeOf(selection);
    return node === NO_NODE ? null : scene.shown(node);
  };
  const onNodes = breakpoints.filter(({ kind }) => kind === "node");
  const current = notes.filter((note) => note.isHere);
  return {
    breakpoints: new Set(onNodes.map(({ value }) => boxOf(`node:${value}`))),
    notes: new Set(current.map(({ target }) => boxOf(target))),
  };
}
