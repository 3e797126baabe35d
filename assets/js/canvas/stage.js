// The canvas: cytoscape between two plain canvases, all redrawn together whenever the cursor moves.

import { drawBadges } from "#player/canvas/badges.js";
import { drawBands, drawLaneLines } from "#player/canvas/bands.js";
import { Camera } from "#player/canvas/camera.js";
import { drawChips } from "#player/canvas/chips.js";
import { drawEvidence } from "#player/canvas/evidence.js";
import { drawFar } from "#player/canvas/far.js";
import { Geometry } from "#player/canvas/geometry.js";
import { Graph } from "#player/canvas/graph.js";
import { drawMargins } from "#player/canvas/margins.js";
import { Overview } from "#player/canvas/overview.js";
import { Brush, readPalette } from "#player/canvas/paint.js";
import { compose } from "#player/canvas/picture.js";
import { listenToStage, onScrub } from "#player/canvas/pointer.js";
import { leastHeight } from "#player/canvas/projection.js";
import { drawFarShades, drawShades } from "#player/canvas/shades.js";
import { NO_NODE } from "#player/state/scene.js";
import { byId } from "#player/ui/dom.js";

/** A dataflow graph this narrow is all on the stage, so its overview would only take room. */
const OVERVIEW_FROM_WIDTH = 1400;
const LEGEND_HEIGHT = 28;

export class Stage {
  camera = null;
  picture = null;
  /** For a picture: the stages on the canvas, from the top, each perhaps with a `label`. */
  panes = [this];
  #graph;
  #hasRoom = false;
  #overview;

  /** `part` finds its elements by name. */
  constructor(player, cy, part = byId) {
    Object.assign(this, { player, part });
    this.#overview = new Overview(part("overview"));
    this.#graph = new Graph(cy);
    this.#restyle();
    player.on("load layout", (place) => this.#load(place));
    player.on("step", () => this.#followStep());
    player.on("select", () => this.#reveal([player.selectedNode]));
    player.on("details", ({ reveal }) => this.#reveal(reveal ? this.#evidence() : []));
    player.on("breakpoints notes whole overlay", () => this.#draw());
    player.on("settle", () => player.scene.finalBands.length || this.#refreshOverview());
    player.on("theme", () => this.#restyle());
    new ResizeObserver(() => this.#isResized() && this.#resize()).observe(this.part("stage"));
    listenToStage(this, this.part("overlay"));
    onScrub(this.part("overview"), ({ offsetX, offsetY }) => {
      this.move((camera) => camera.centre(this.#overview.scale.pointAt(offsetX, offsetY)));
    });
  }

  get viewport() {
    const { x, y, zoom } = this.camera.projection.view;
    return [Math.round(x), Math.round(y), Number(zoom.toPrecision(4))];
  }

  /** Change the view by the user's hand. */
  move(change) {
    change(this.camera);
    this.#draw();
    this.player.emit("view");
  }

  /** A node to hold in place while a what-if moves everything else. */
  anchor() {
    const { projection, selected, frame } = this.picture;
    const central = projection.boxes[Math.floor(projection.boxes.length / 2)];
    const box = [selected, frame.focus, central].find(
      (candidate) => candidate && projection.shows(candidate),
    );
    if (!box || projection.far) return null;
    const point = { x: projection.x(box.x), y: projection.y(box.y) };
    return { selection: frame.scene.selectionOf(box.index), point, zoom: projection.zoom };
  }

  #size() {
    const { clientWidth, clientHeight } = this.part("stage");
    return { width: clientWidth, height: clientHeight };
  }

  #isResized() {
    const { width, height } = this.#size();
    return width !== this.camera?.size.width || height !== this.camera.size.height;
  }

  #load({ viewport, anchor }) {
    const { scene, frame, selectedNode } = this.player;
    const geometry = new Geometry(scene);
    this.part("overview").hidden =
      !geometry.hasLanes && geometry.right - geometry.left < OVERVIEW_FROM_WIDTH;
    this.camera = new Camera(geometry, this.#size());
    this.camera.open();
    this.#claimRoom(!this.camera.projection.far);
    const held = anchor ? scene.nodeOf(anchor.selection) : NO_NODE;
    if (viewport) this.camera.look({ x: viewport[0], y: viewport[1], zoom: viewport[2] });
    else if (held !== NO_NODE) this.camera.place(scene.shown(held), anchor.point, anchor.zoom);
    else if (selectedNode !== NO_NODE) this.camera.reveal([scene.shown(selectedNode)]);
    else if (frame.focus) this.camera.follow(frame.focus);
    this.#graph.clear();
    this.#resize();
  }

  /** Until nodes are first shown, the dock may have the room that they would need. */
  #claimRoom(showsNodes) {
    const margins = this.part("overview").offsetHeight + LEGEND_HEIGHT;
    const need = showsNodes ? margins + leastHeight(this.camera.geometry) : 0;
    this.#hasRoom = showsNodes;
    this.part("canvas").style.setProperty("--canvas-need", `${need}px`);
    this.camera.resize(this.#size());
    this.#graph.resize();
  }

  #resize() {
    if (!this.camera) return;
    this.camera.resize(this.#size());
    this.#graph.resize();
    this.#overview.prepare(this.camera.geometry, this.player.frame, this.palette);
    this.#draw();
  }

  #refreshOverview() {
    this.#overview.prepare(this.camera.geometry, this.player.frame, this.palette);
    this.#overview.draw(this.picture, this.palette);
  }

  #restyle() {
    this.palette = readPalette();
    this.#graph.restyle(this.palette);
    this.#resize();
  }

  #followStep() {
    const { scene, frame } = this.player;
    const [nearby] = frame.step.also;
    const box = frame.focus ?? (nearby === undefined ? null : scene.shown(nearby));
    const evidence = frame.step.spotlight?.nodes ?? [];
    if (box) this.camera.follow(box);
    this.#reveal(
      this.camera.projection.far || !evidence.length ? [] : [frame.step.node, ...evidence],
    );
  }

  /** What the selection's details point at: their spotlight, or else the selected group. */
  #evidence() {
    const { scene, details, selection, selectedNode } = this.player;
    const spotlight = details?.spotlight;
    const named = [selection, ...(spotlight?.bands ?? [])];
    const band = scene.finalBands.find((candidate) => named.includes(candidate.selection));
    const ends = band ? [scene.members[band.high - 1], scene.members[band.low]] : [];
    return [selectedNode, ...(spotlight?.nodes ?? []), ...ends];
  }

  #reveal(nodes) {
    const boxes = nodes
      .filter((node) => node !== NO_NODE)
      .map((node) => this.player.scene.shown(node));
    if (boxes.length) this.camera.reveal(boxes);
    this.#draw();
  }

  #draw() {
    if (!this.#hasRoom && !this.camera.projection.far) this.#claimRoom(true);
    const { size, projection } = this.camera;
    const picture = compose(this.player, this.camera);
    const below = new Brush(this.part("underlay"), size, this.palette);
    const above = new Brush(this.part("overlay"), size, this.palette);
    const { overlay } = this.player.scene;
    drawLaneLines(below, picture);
    if (projection.far) {
      drawFar(below, picture, overlay && (() => drawFarShades(below, picture, overlay)));
    } else {
      drawBands(below, picture);
      if (overlay) drawShades(below, above, picture, overlay);
      drawChips(above, picture);
      drawBadges(above, picture);
      drawEvidence(above, picture);
    }
    this.player.emit("paint", { brush: above, picture });
    drawMargins(above, picture);
    this.#graph.draw(picture);
    this.#overview.draw(picture, this.palette);
    this.picture = picture;
    this.player.emit("draw", picture);
  }
}
