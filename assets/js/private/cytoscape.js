// Every use of the private parts of dash-cytoscape and cytoscape. pyproject.toml pins the release.

const POLL_MS = 10;

/** The instance in that element, which appears some time after mounting. */
export async function findCytoscape(id) {
  const instance = () => document.getElementById(id)?._cyreg?.cy;
  while (!instance()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  return instance();
}

/** dash-cytoscape does not export the library, so a second instance comes from the first. */
export function anotherCytoscape(cy, container) {
  return new cy.constructor({ container, layout: { name: "preset" } });
}

export function detachFromDash(cy) {
  // Or dash-cytoscape would copy the graph back into its `elements`, without our classes.
  cy.off("add remove viewport");
}

/** Caches of bitmaps pay off for thousands of elements. For the few in view, they only blur text. */
export function turnOffBitmapCaches(cy) {
  const renderer = cy.renderer();
  renderer.drawLayeredElements = renderer.drawElements;
}

/** Of the canvases in cytoscape's container, the one with the nodes and edges. */
export function drawingIn(container) {
  return container.querySelector("canvas[data-id$='node']");
}
