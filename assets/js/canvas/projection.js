// From the scene's coordinates to the stage's pixels.
//
// A view is {x, y, zoom}: the scene's x at the left edge, and the y of the row at the top. Rows are
// scaled apart from x, so that lanes keep filling the stage however far one zooms out. Zoomed out
// ("far"), groups and specks are drawn instead of nodes.

const NEAR_ZOOM = 0.3;
export const MOST_ZOOM = 2;
const MOST_NODES = 250;
const ALWAYS_NEAR_ZOOM = 0.95;
const FAR_PADDING = 24;
const FAR_LANE_HEIGHTS = [2, 90];
const FAR_ROW_SCALE = 0.4;
/** Four roomy lanes at their tightest. */
const MOST_LANES_HEIGHT = 292;
const LANE_STRETCH = 1.2;
const BAND_TITLE_ROOM = 50;
const CAPTION_ROOM = 20;
// Dataflow edges mostly join neighbours, which look right only if the neighbour is there too.
const OVERSCAN = { x: 200, y: 90 };

export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** How high the stage must be to show the first few rows at full size. */
export function leastHeight({ hasLanes, ruler, tallest, firstRow, lastRow, rowGap }) {
  const lanes = 1 + (lastRow - firstRow) / rowGap;
  const laneRoom = ruler + BAND_TITLE_ROOM + Math.min(lanes * rowGap - 4, MOST_LANES_HEIGHT);
  return hasLanes ? laneRoom : 2 * (tallest + 2 * CAPTION_ROOM);
}

export class Projection {
  #pinnedAt = new Map();

  constructor(geometry, view, size, pins = []) {
    this.geometry = geometry;
    this.left = geometry.gutter;
    this.top = geometry.ruler;
    this.right = size.width;
    this.bottom = size.height;
    this.zoom = clamp(view.zoom, Math.min(this.fitZoom(), 1), MOST_ZOOM);
    this.#placeColumns(view.x);
    this.far = this.zoom < NEAR_ZOOM;
    this.#placeRows(view.y, pins);
    this.boxes = this.far ? [] : this.#visibleBoxes();
    if (this.boxes.length > MOST_NODES && this.zoom < ALWAYS_NEAR_ZOOM) {
      this.far = true;
      this.boxes = [];
      this.#placeRows(view.y, pins);
    }
  }

  get view() {
    return { x: this.viewX, y: this.viewY, zoom: this.zoom };
  }

  get width() {
    return Math.max(1, this.right - this.left);
  }

  /** The zoom at which the whole scene shows. */
  fitZoom() {
    const { left, right, firstRow, lastRow, tallest, hasLanes } = this.geometry;
    const across = this.width / (right - left);
    const down = Math.max(1, this.bottom - 2 * CAPTION_ROOM) / (lastRow - firstRow + tallest);
    return hasLanes ? across : Math.min(across, down);
  }

  x(sceneX) {
    return this.left + (sceneX - this.viewX) * this.zoom;
  }

  y(sceneY) {
    return this.#pinnedAt.get(sceneY) ?? this.firstY + (sceneY - this.viewY) * this.yScale;
  }

  sceneX(x) {
    return this.viewX + (x - this.left) / this.zoom;
  }

  sceneY(y) {
    return this.viewY + (y - this.firstY) / this.yScale;
  }

  rectOf(box) {
    const [width, height] = [box.width * this.zoom, box.height * this.zoom];
    return { x: this.x(box.x) - width / 2, y: this.y(box.y) - height / 2, width, height };
  }

  showsRow(sceneY, margin = 0) {
    const y = this.y(sceneY);
    return (
      this.#pinnedAt.has(sceneY) || (y >= this.freeTop - margin && y <= this.freeBottom + margin)
    );
  }

  /** Whether the whole box is on the stage. */
  shows(box) {
    const { x, y, width, height } = this.rectOf(box);
    const across = x >= this.left && x + width <= this.right;
    return across && this.showsRow(box.y) && y >= this.top && y + height <= this.bottom;
  }

  /** Changes whenever nodes move relative to one another. */
  get layoutKey() {
    const moved = [...this.#pinnedAt].map(
      ([y, at]) => `${y}:${at - this.firstY + this.viewY * this.yScale}`,
    );
    return [this.far, (this.yScale / this.zoom).toFixed(4), ...moved].join();
  }

  #placeColumns(wanted) {
    const { left, right, hasLanes } = this.geometry;
    const slack = right - left - this.width / this.zoom;
    this.viewX = slack < 0 && !hasLanes ? left + slack / 2 : clamp(wanted, left, left + slack);
  }

  #placeRows(wanted, pins) {
    const { firstRow, lastRow, tallest, hasLanes, hasCaptions } = this.geometry;
    const half = this.far ? 0 : (tallest * this.zoom) / 2;
    const titleRoom = hasCaptions ? BAND_TITLE_ROOM : CAPTION_ROOM + 4;
    const above = this.far ? FAR_PADDING : half + (hasLanes ? titleRoom : CAPTION_ROOM);
    this.firstY = this.top + above;
    this.lastY = this.bottom - (this.far ? FAR_PADDING + 10 : half + CAPTION_ROOM + 4);
    const room = Math.max(1, this.lastY - this.firstY);
    this.yScale = this.#rowScale(room / Math.max(1, lastRow - firstRow));
    const slack = lastRow - firstRow - room / this.yScale;
    this.viewY =
      slack < 0 && !hasLanes ? firstRow + slack / 2 : clamp(wanted, firstRow, firstRow + slack);
    this.laneHeight = this.geometry.rowGap * this.yScale;
    this.#pin(this.far ? [] : pins, half);
  }

  #rowScale(fitting) {
    const { hasLanes, hasCaptions, rowGap, tallest } = this.geometry;
    if (!hasLanes) {
      return this.far ? Math.max(this.zoom, Math.min(fitting, FAR_ROW_SCALE)) : this.zoom;
    }
    if (this.far) return clamp(fitting, ...FAR_LANE_HEIGHTS.map((height) => height / rowGap));
    const captionRoom = CAPTION_ROOM * Math.max(1, this.zoom);
    const tightest = hasCaptions ? (tallest * this.zoom + captionRoom) / rowGap : this.zoom;
    return clamp(fitting, tightest, Math.max(LANE_STRETCH, tightest));
  }

  /** A pinned lane that would scroll away stays at the edge, and others pass beneath it. */
  #pin(pins, half) {
    this.#pinnedAt.clear();
    this.freeTop = this.top - half;
    this.freeBottom = this.bottom + half;
    const sorted = [...pins].sort((a, b) => a - b);
    sorted.forEach((sceneY, place) => {
      const natural = this.y(sceneY);
      const highest = this.firstY + place * this.laneHeight;
      const lowest = this.lastY - (sorted.length - 1 - place) * this.laneHeight;
      if (natural < highest - 1) this.freeTop = highest + this.laneHeight - 1;
      else if (natural > lowest + 1) {
        this.freeBottom = Math.min(this.freeBottom, lowest - this.laneHeight + 1);
      } else return;
      this.#pinnedAt.set(sceneY, clamp(natural, highest, lowest));
    });
  }

  #visibleBoxes() {
    const margin = this.geometry.hasLanes ? { x: 0, y: 0 } : OVERSCAN;
    const left = this.sceneX(this.left) - margin.x;
    const right = this.sceneX(this.right) + margin.x;
    return this.geometry
      .between(left, right)
      .filter((box) => this.showsRow(box.y, margin.y * this.zoom));
  }
}
