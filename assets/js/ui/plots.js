// Plotly figures, in the theme's colours, with the cursor on a canvas above them: moving it
// through plotly would redraw every bar.

import { Brush, readPalette } from "../canvas/paint.js";
import { NO_NODE } from "../state/scene.js";
import { element, fill } from "./dom.js";

// Plotly's own button would upload the figure to its cloud.
const CONFIG = {
  showSendToCloud: false,
  displayModeBar: false,
  displaylogo: false,
  showTips: false,
};
const COLOUR = /^var\(--([a-z]+)\)$/;
const AXIS = /^[xy]axis\d*$/;
const VEIL_OPACITY = 0.82;

function themed(figure, palette) {
  const resolve = (_, value) =>
    typeof value === "string" ? (palette[COLOUR.exec(value)?.[1]] ?? value) : value;
  const { data, layout = {} } = JSON.parse(JSON.stringify(figure), resolve);
  const axis = {
    gridcolor: palette.line,
    linecolor: palette.line,
    zeroline: false,
    automargin: true,
  };
  for (const name of ["xaxis", "yaxis", ...Object.keys(layout).filter((key) => AXIS.test(key))]) {
    layout[name] = { ...axis, ...layout[name] };
  }
  const font = { family: palette.sans, size: 11, color: palette.muted };
  const hoverlabel = {
    bgcolor: palette.surface,
    bordercolor: palette.outline,
    font: { ...font, color: palette.ink },
  };
  const base = {
    font,
    hoverlabel,
    paper_bgcolor: palette.surface,
    plot_bgcolor: palette.surface,
    showlegend: false,
  };
  return {
    data,
    layout: { ...base, margin: { l: 8, r: 12, t: 12, b: 8 }, hovermode: "closest", ...layout },
  };
}

function linkOf({ data, customdata }) {
  return { ...data.meta, ...(typeof customdata === "number" ? { step: customdata } : customdata) };
}

export class PlotPane {
  #graph = element("div.plot-graph");
  #overlay = element("canvas.plot-overlay");
  #resizing = null;

  constructor(player, plot) {
    this.player = player;
    this.plot = plot;
    const hint = element("span.muted", { title: plot.hint }, plot.hint);
    const heading = element("div.plot-heading", {}, element("b", {}, plot.title), hint);
    const body = element("div.plot-body", {}, this.#graph, this.#overlay);
    this.element = element("div.plot", { "data-testid": "plot" }, heading, body);
    this.element.style.flexGrow = plot.width;
  }

  async render(Plotly) {
    this.palette = readPalette();
    const { data, layout } = themed(this.plot.figure, this.palette);
    await Plotly.react(this.#graph, data, layout, CONFIG);
    if (!this.#resizing && this.#graph.isConnected) {
      this.#graph.on("plotly_afterplot", () => this.drawCursor());
      this.#graph.on("plotly_click", ({ points }) => this.player.follow(linkOf(points[0])));
      this.#resizing = new ResizeObserver(
        () => this.#graph.offsetParent && Plotly.Plots.resize(this.#graph),
      );
      this.#resizing.observe(this.#graph);
    }
    this.drawCursor();
  }

  remove(Plotly) {
    this.#resizing?.disconnect();
    Plotly.purge(this.#graph);
    fill(this.element);
  }

  drawCursor() {
    // Plotly has no public way from data to pixels.
    const subplots = this.#graph._fullLayout?._plots;
    if (!subplots) return;
    const { width, height } = this.#graph._fullLayout;
    const brush = new Brush(this.#overlay, { width, height }, this.palette);
    const { frame, selectedNode, spotlight } = this.player;
    const strokes = new Map((spotlight?.nodes ?? []).map((node) => [node, "problem"]));
    strokes.set(frame.step.node, "ink").set(selectedNode, "link").delete(NO_NODE);
    for (const [node, subplot, x0, x1, y0, y1, appears] of this.plot.patches) {
      const isVeiled = frame.number < appears;
      const stroke = strokes.get(node);
      const rect = (isVeiled || stroke) && pixels(subplots[subplot], [x0, x1], [y0, y1]);
      if (rect && isVeiled) brush.box(rect, { fill: "surface", opacity: VEIL_OPACITY });
      if (rect && stroke) {
        brush.box({ ...rect, width: Math.max(2, rect.width) }, { stroke, weight: 2 });
      }
    }
    for (const { subplot, x, labels } of this.plot.cursors) {
      const at = x[frame.number] ?? null;
      const rect =
        at !== null && pixels(subplots[subplot], [at, at], subplots[subplot]?.yaxis.range);
      if (!rect) continue;
      brush.block(rect.x - 0.75, rect.y, 1.5, rect.height, "ink");
      const [offset, align] = rect.x > width / 2 ? [-6, "right"] : [6, "left"];
      brush.text(labels[frame.number] ?? "", rect.x + offset, rect.y + 7, {
        colour: "ink",
        bold: true,
        align,
        halo: "surface",
      });
    }
  }
}

/** The part of a rectangle of data that its subplot shows, or null. */
function pixels(subplot, xs, ys) {
  if (!subplot) return null;
  const along = (axis, values) => {
    const [low, high] = values.map((value) => axis.l2p(value)).sort((a, b) => a - b);
    const [start, end] = [Math.max(0, low), Math.min(axis._length, high)];
    return [axis._offset + start, end - start];
  };
  const [[x, width], [y, height]] = [along(subplot.xaxis, xs), along(subplot.yaxis, ys)];
  return width >= 0 && height >= 0 ? { x, y, width, height } : null;
}
