// Where the reader is, as the fragment of the address. The fields are those of a session's Place.

const BREAKPOINT = /^(node|name|code):(.+)$/s;

export function formatPlace({ step, selection, tab, viewport, breakpoints }) {
  const parts = new URLSearchParams({ step, select: selection, tab, view: viewport.join("_") });
  for (const { kind, value } of breakpoints) parts.append("break", `${kind}:${value}`);
  return `#${parts}`;
}

/** Only the parts that are there and make sense. */
export function parsePlace(fragment) {
  const parts = new URLSearchParams(fragment.replace(/^#/, ""));
  const place = {};
  if (/^\d+$/.test(parts.get("step"))) place.step = Number(parts.get("step"));
  if (parts.has("select")) place.selection = parts.get("select");
  if (parts.has("tab")) place.tab = parts.get("tab");
  const viewport = (parts.get("view") ?? "").split("_").map(Number);
  if (viewport.length === 3 && viewport.every(Number.isFinite) && viewport[2] > 0) {
    place.viewport = viewport;
  }
  const breakpoints = parts
    .getAll("break")
    .map((text) => BREAKPOINT.exec(text))
    .filter(Boolean);
  if (breakpoints.length) {
    place.breakpoints = breakpoints.map(([, kind, value]) => ({ kind, value }));
  }
  return place;
}
