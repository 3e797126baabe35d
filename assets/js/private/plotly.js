// Every use of plotly's private parts: it has no public way from data to pixels.
// pyproject.toml bounds its version.

/** Where a drawn figure has its subplots. Null until it is drawn. */
export function layoutOf(graph) {
  const { width, height, _plots: subplots } = graph._fullLayout ?? {};
  if (!subplots) return null;
  return {
    width,
    height,
    /** The visible part of a rectangle of data, or null. Without `ys`, it has the full height. */
    pixels(name, xs, ys) {
      if (!subplots[name]) return null;
      const { xaxis, yaxis } = subplots[name];
      const [x, width] = along(xaxis, xs);
      const [y, height] = along(yaxis, ys ?? yaxis.range);
      return width >= 0 && height >= 0 ? { x, y, width, height } : null;
    },
  };
}

/** The start and the length, in pixels. */
function along(axis, values) {
  const [low, high] = values.map((value) => axis.l2p(value)).sort((a, b) => a - b);
  const [start, end] = [Math.max(0, low), Math.min(axis._length, high)];
  return [axis._offset + start, end - start];
}
