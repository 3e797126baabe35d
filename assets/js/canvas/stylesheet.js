// How cytoscape draws each shape, tone and look. No look differs by its colour alone.

import { TONES, tint } from "#player/canvas/paint.js";

const HATCH = 8;

function hatching(palette) {
  const tile = Object.assign(document.createElement("canvas"), { width: HATCH, height: HATCH });
  const context = tile.getContext("2d");
  context.strokeStyle = tint(palette.problem, palette.surface, 0.3);
  for (const offset of [-HATCH, 0, HATCH]) {
    context.moveTo(offset, HATCH);
    context.lineTo(offset + HATCH, 0);
  }
  context.stroke();
  return tile.toDataURL();
}

function nodeRules(palette) {
  const { surface, outline, ink, muted, problem, waiting, link } = palette;
  const toned = TONES.map((tone) => [
    `node.box.done.tone-${tone}`,
    { "background-color": tint(palette[tone], surface), "border-color": palette[tone] },
  ]);
  return [
    [
      "node",
      {
        width: "data(width)",
        height: "data(height)",
        "background-color": surface,
        "border-width": 1,
        "border-color": outline,
        color: ink,
        "font-family": palette.sans.replaceAll('"', ""),
        "font-size": 11,
        "line-height": 1.18,
        "text-wrap": "wrap",
        "text-max-width": 9999,
        "text-valign": "center",
        "min-zoomed-font-size": 5,
        "overlay-opacity": 0,
      },
    ],
    ["node.box", { shape: "round-rectangle", label: "data(label)" }],
    ["node.footed", { "text-margin-y": -7 }],
    ["node.diamond", { shape: "diamond" }],
    ["node.circle", { shape: "ellipse" }],
    ["node.square, node.tick, node.cursor", { shape: "rectangle" }],
    ["node.ahead", { color: muted }],
    ["node.box.ahead", { "border-style": "dashed" }],
    ["node.done", { "background-color": muted, "border-color": muted }],
    ...toned,
    ["node.loose", { "background-color": surface, "border-style": "dotted", "border-width": 2 }],
    ["node.box.loose.done", { "background-color": surface }],
    [
      "node.problem, node.box.done.problem",
      { "background-color": surface, "border-color": problem },
    ],
    ["node.box.problem", { "background-image": hatching(palette), "background-repeat": "repeat" }],
    ["node.live, node.box.done.live", { "border-color": waiting, "border-width": 2.5 }],
    ["node.candidate", { "border-color": ink, "border-width": 2.5, "border-style": "solid" }],
    ["node.waiting", { "border-color": waiting, "border-width": 2 }],
    [
      "node.now",
      {
        "background-color": ink,
        "background-image-opacity": 0,
        "border-color": ink,
        "border-style": "solid",
        color: surface,
        "font-weight": 600,
      },
    ],
    ["node.evidence", { "border-color": problem, "border-width": 2.5, "border-style": "solid" }],
    [
      "node.chosen",
      {
        "underlay-color": link,
        "underlay-opacity": 0.45,
        "underlay-padding": 4,
        "underlay-shape": "round-rectangle",
      },
    ],
    ["node.cursor", { "background-color": ink, "border-width": 0 }],
  ];
}

function edgeRules({ muted, outline, problem, waiting }) {
  const coloured = (colour, width) => ({
    "line-color": colour,
    "target-arrow-color": colour,
    width,
  });
  return [
    [
      "edge",
      {
        "curve-style": "unbundled-bezier",
        "edge-distances": "node-position",
        "control-point-weights": "data(weights)",
        "control-point-distances": "data(distances)",
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.75,
        "overlay-opacity": 0,
        ...coloured(muted, 1.2),
      },
    ],
    ["edge.ahead", coloured(outline, 1)],
    [
      "edge.ahead.across-lanes, edge.dotted",
      { "line-style": "dashed", "line-dash-pattern": [3, 3] },
    ],
    ["edge.waiting", coloured(waiting, 1.4)],
    ["edge.live", { ...coloured(waiting, 2.2), "z-index": 1 }],
    ["edge.problem", { ...coloured(problem, 2.4), "z-index": 2 }],
    ["edge.problem.ahead.across-lanes", { "line-style": "solid" }],
  ];
}

/** Later rules win. */
export function stylesheet(palette) {
  return [...nodeRules(palette), ...edgeRules(palette)].map(([selector, style]) => ({
    selector,
    style,
  }));
}
