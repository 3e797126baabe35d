// Keeps the visible nodes and edges, and no others, in cytoscape.

import { asControlPoints, betweenColumns, betweenLanes } from "#player/canvas/routes.js";
import { stylesheet } from "#player/canvas/stylesheet.js";
import { detachFromDash, turnOffBitmapCaches } from "#player/private/cytoscape.js";
import { looksAt } from "#player/state/frame.js";

const CURSOR_WIDTH = 3;

export class Graph {
  #cy;
  /** The classes that each element has now, by id. */
  #drawn = new Map();
  #layoutKey = null;

  constructor(cy) {
    this.#cy = cy;
    detachFromDash(cy);
    turnOffBitmapCaches(cy);
  }

  restyle(palette) {
    this.#cy.style().fromJson(stylesheet(palette)).update();
  }

  resize() {
    this.#cy.resize();
  }

  clear() {
    this.#layoutKey = null;
  }

  draw(picture) {
    const { projection } = picture;
    const cy = this.#cy;
    const { zoom, far } = projection;
    const pan = { x: projection.x(0), y: projection.firstY - projection.viewY * projection.yScale };
    const endOf = ({ x, y, width, height }) => {
      return { x, y: (projection.y(y) - pan.y) / zoom, width, height };
    };
    const wanted = far ? cursor(picture) : [...nodes(picture, endOf), ...edges(picture, endOf)];
    cy.batch(() => {
      if (far || this.#layoutKey !== projection.layoutKey) {
        cy.elements().remove();
        this.#drawn.clear();
      }
      this.#layoutKey = projection.layoutKey;
      this.#reconcile(wanted);
      cy.viewport(far ? { zoom: 1, pan: { x: 0, y: 0 } } : { zoom, pan });
    });
  }

  /** `wanted` is a list of {id, classes, make}, nodes first. */
  #reconcile(wanted) {
    const cy = this.#cy;
    const drawn = new Map(wanted.map(({ id, classes }) => [id, classes]));
    cy.elements()
      .filter((element) => !drawn.has(element.id()))
      .remove();
    const added = [];
    for (const { id, classes, make } of wanted) {
      const before = this.#drawn.get(id);
      if (before === undefined) added.push({ ...make(), classes });
      else if (before !== classes) cy.getElementById(id).classes(classes);
    }
    cy.add(added);
    this.#drawn = drawn;
  }
}

/** From afar, the step's node is a bar on its row. */
function cursor({ frame, projection }) {
  if (!frame.focus) return [];
  const position = { x: projection.x(frame.focus.x), y: projection.y(frame.focus.y) };
  const data = {
    id: "cursor",
    width: CURSOR_WIDTH,
    height: Math.max(18, projection.laneHeight * 0.8),
  };
  return [{ id: data.id, classes: "cursor", make: () => ({ data, position }) }];
}

function nodes({ projection, looks, selected, evidence }, endOf) {
  return projection.boxes.map((box) => {
    const id = `n${box.index}`;
    const classes = [box.shape, `tone-${box.tone}`, ...looks.get(box)];
    if (box.foot) classes.push("footed");
    if (box === selected) classes.push("chosen");
    if (evidence.includes(box)) classes.push("evidence");
    const make = () => {
      const { key, label } = box;
      const { width, height, x, y } = endOf(box);
      return { data: { id, key, label, width, height }, position: { x, y } };
    };
    return { id, classes: classes.join(" "), make };
  });
}

function edges({ frame, projection, looks, path }, endOf) {
  const { hasLanes, tallest } = projection.geometry;
  const describe = ({ id, source, target }, classes) => {
    const make = () => {
      const [from, to] = [endOf(source), endOf(target)];
      const laneHeight = projection.laneHeight / projection.zoom;
      const points = hasLanes
        ? betweenLanes(from, to, laneHeight, tallest)
        : betweenColumns(from, to);
      const ends = { source: `n${source.index}`, target: `n${target.index}` };
      return { data: { id, ...ends, ...asControlPoints(from, points, to) } };
    };
    return { id, classes: classes.join(" "), make };
  };
  const classesOf = (edge) => {
    const [from, to] = [looks.get(edge.source), looks.get(edge.target)];
    const classes = looksAt(edge.spans, frame.number);
    if (to.includes("waiting")) classes.push("waiting");
    if (!from.includes("done") && !from.includes("now")) classes.push("ahead");
    if (edge.dotted) classes.push("dotted");
    if (hasLanes) classes.push("across-lanes");
    return classes;
  };
  const isDrawn = (edge) => looks.has(edge.source) && looks.has(edge.target);
  const leaving = projection.boxes.flatMap((box) =>
    box.edges.filter((edge) => edge.source === box),
  );
  return [
    ...leaving.filter(isDrawn).map((edge) => describe(edge, classesOf(edge))),
    ...path.filter(isDrawn).map((edge) => describe(edge, ["problem"])),
  ];
}
