// Plotly figures, in the theme's colours, with the cursor on a canvas above them: moving it
// through plotly would redraw every bar.

import { Brush, readPalette } from "#player/canvas/paint.js";
import { layoutOf } from "#player/private/plotly.js";
import { hitsAt } from "#player/state/hits.js";
import { NO_NODE } from "#player/state/scene.js";
import { element, fill } from "#player/ui/dom.js";

// Plotly's own button would upload the figure to its cloud.
const CONFIG = {
  showSendToCloud: false,
  displayModeBar: false,
  displaylogo: false,
  showTips: false,
};
const COLOUR = /^var\(--([a-z]+)\)$/;
const AXIS = /^[xy]axis\d*$/;
const DRAG_PIXELS = 4;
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
  /** The latest press on patches that have links: where it was, and which of them it means. */
  #press = null;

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
      this.#graph.on(
        "plotly_click",
        ({ points }) => this.#press || this.player.follow(linkOf(points[0])),
      );
      this.#graph.addEventListener("pointerdown", (event) => this.#pressed(event), true);
      this.#resizing = new ResizeObserver(
        () => this.#graph.offsetParent && Plotly.Plots.resize(this.#graph),
      );
      this.#resizing.observe(this.#graph);
    }
    this.drawCursor();
  }

  /** Plotly misses thin bars, so patches are found here. Clicks on one spot take turns among them. */
  #pressed({ clientX, clientY, button }) {
    const layout = layoutOf(this.#graph);
    const { left, top } = this.#graph.getBoundingClientRect();
    const rects = this.plot.patches.flatMap(({ link, subplot, x0, x1, y0, y1 }) => {
      const rect = link && layout.pixels(subplot, [x0, x1], [y0, y1]);
      return rect ? [{ ...rect, link }] : [];
    });
    const hits = button === 0 ? hitsAt({ x: clientX - left, y: clientY - top }, rects) : [];
    const spot = `${clientX} ${clientY}`;
    const turn = this.#press?.spot === spot ? this.#press.turn + 1 : 0;
    this.#press = hits.length ? { spot, turn } : null;
    const released = (event) => {
      const isClick = Math.hypot(event.clientX - clientX, event.clientY - clientY) < DRAG_PIXELS;
      if (isClick) this.player.follow(hits[turn % hits.length].link);
    };
    if (hits.length) window.addEventListener("pointerup", released, { once: true });
  }

  remove(Plotly) {
    this.#resizing?.disconnect();
    Plotly.purge(this.#graph);
    fill(this.element);
  }

  drawCursor() {
    const layout = layoutOf(this.#graph);
    if (!layout) return;
    const { width, height } = layout;
    const brush = new Brush(this.#overlay, { width, height }, this.palette);
    const { frame, selectedNode, spotlight } = this.player;
    const strokes = new Map((spotlight?.nodes ?? []).map((node) => [node, "problem"]));
    strokes.set(frame.step.node, "ink").set(selectedNode, "link").delete(NO_NODE);
    for (const { node, subplot, x0, x1, y0, y1, appears = 0 } of this.plot.patches) {
      const isVeiled = frame.number < appears;
      const stroke = strokes.get(node);
      const rect = (isVeiled || stroke) && layout.pixels(subplot, [x0, x1], [y0, y1]);
      if (rect && isVeiled) brush.box(rect, { fill: "surface", opacity: VEIL_OPACITY });
      if (rect && stroke) {
        brush.box({ ...rect, width: Math.max(2, rect.width) }, { stroke, weight: 2 });
      }
    }
    for (const { subplot, x, labels } of this.plot.cursors) {
      const at = x[frame.number] ?? null;
      const rect = at !== null && layout.pixels(subplot, [at, at]);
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
