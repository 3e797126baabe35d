// Moves the view: by the user's hand, and to keep up with the cursor.

import { leftOf, rightOf } from "#player/canvas/geometry.js";
import { MOST_ZOOM, Projection, clamp } from "#player/canvas/projection.js";

const READABLE_ZOOM = 0.72;
const SMALL_MODEL_NODES = 250;
/** Where across the stage a node lands when the view has to move to it. */
const LANDING = { forwards: 0.3, backwards: 0.7 };
const EVIDENCE_MARGIN = 260;

export class Camera {
  #pins = [];
  /** Stepping zooms in on its node, unless the user chose to look from afar. */
  #choseFar = false;

  constructor(geometry, size) {
    this.geometry = geometry;
    this.size = size;
    this.look({ x: geometry.left, y: geometry.firstRow, zoom: 1 });
  }

  look(view) {
    this.projection = new Projection(this.geometry, view, this.size, this.#pins);
  }

  resize(size) {
    const wasFitted = this.projection.far && this.projection.zoom <= this.projection.fitZoom();
    this.size = size;
    this.look(wasFitted ? { ...this.projection.view, zoom: 0 } : this.projection.view);
  }

  /** All of a model that is readable so, or that has groups to show; else its start. */
  open() {
    const { boxes, scene } = this.geometry;
    const hasOverview = boxes.length > SMALL_MODEL_NODES && scene.finalBands.length > 0;
    const fits = this.projection.fitZoom() >= READABLE_ZOOM;
    this.look({ ...this.projection.view, zoom: fits || hasOverview ? 0 : 1 });
  }

  fit() {
    this.look({ ...this.projection.view, zoom: 0 });
    this.#choseFar = this.projection.far;
  }

  panBy(dx, dy) {
    const { view, yScale } = this.projection;
    this.look({ x: view.x + dx / view.zoom, y: view.y + dy / yScale, zoom: view.zoom });
  }

  zoomBy(factor, point = this.#middle()) {
    const before = this.projection;
    const zoom = clamp(before.zoom * factor, Math.min(before.fitZoom(), 1), MOST_ZOOM);
    this.place({ x: before.sceneX(point.x), y: before.sceneY(point.y) }, point, zoom);
    this.#choseFar = this.projection.far;
  }

  /** Put a point of the scene at a point of the stage. */
  place(target, point, zoom = this.projection.zoom) {
    this.look({ x: target.x - (point.x - this.projection.left) / zoom, y: target.y, zoom });
    const { view, firstY, yScale } = this.projection;
    this.look({ ...view, y: target.y - (point.y - firstY) / yScale });
  }

  centre(target, zoom = this.projection.zoom) {
    this.place(target, this.#middle(), zoom);
    // The first lane has the titles of the bands above it, so scroll past it only for a reason.
    const centred = this.projection;
    this.look({ ...centred.view, y: this.geometry.firstRow });
    const isInView = this.projection.y(target.y) <= this.projection.lastY;
    if (!this.geometry.hasLanes || !isInView) this.projection = centred;
  }

  /** Keep the step's node on the stage, moving only when it would leave. */
  follow(box) {
    if (this.projection.far && !this.#choseFar) this.centre(box, 1);
    else this.#keepInView(box);
  }

  /** Show these boxes close up, all of them if that leaves them readable, else the first. */
  reveal(boxes) {
    const before = this.projection;
    if (!before.far && boxes.every((box) => before.shows(box))) return;
    this.#choseFar = false;
    const left = boxes.reduce((least, box) => Math.min(least, leftOf(box)), Infinity);
    const right = boxes.reduce((most, box) => Math.max(most, rightOf(box)), -Infinity);
    const usual = before.far ? 1 : before.zoom;
    const zoom = Math.min(usual, before.width / (right - left + EVIDENCE_MARGIN));
    const y = boxes.reduce((sum, box) => sum + box.y, 0) / boxes.length;
    if (zoom >= Math.min(usual, READABLE_ZOOM)) this.centre({ x: (left + right) / 2, y }, zoom);
    else this.centre(boxes[0], usual);
    this.#keepInView(boxes[0]);
  }

  isPinned(lane) {
    return this.#pins.includes(lane.y);
  }

  togglePin(lane) {
    const others = this.#pins.filter((y) => y !== lane.y);
    this.#pins = this.isPinned(lane) ? others : [...others, lane.y];
    this.look(this.projection.view);
  }

  #keepInView(box) {
    const before = this.projection;
    if (before.shows(box)) return;
    const rect = before.rectOf(box);
    const point = { x: before.x(box.x), y: before.y(box.y) };
    if (rect.x < before.left) point.x = before.left + before.width * LANDING.backwards;
    if (rect.x + rect.width > before.right) point.x = before.left + before.width * LANDING.forwards;
    const isCut = rect.y < before.top || rect.y + rect.height > before.bottom;
    if (isCut || !before.showsRow(box.y)) point.y = this.#middle().y;
    this.place(box, point);
  }

  #middle() {
    const { left, right, firstY, lastY } = this.projection;
    return { x: (left + right) / 2, y: (firstY + lastY) / 2 };
  }
}
