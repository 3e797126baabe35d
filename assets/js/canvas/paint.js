// Drawing on a plain canvas in the theme's colours.

import { bisect } from "#player/state/spans.js";

export const TONES = [
  ...["cube", "vector", "mix", "waiting", "problem", "good", "neutral"],
  // These mean nothing, and only tell groups apart.
  ...["violet", "teal", "olive", "brown"],
];
const TOKENS = [
  ...TONES,
  "surface",
  "chrome",
  "line",
  "band",
  "ink",
  "muted",
  "outline",
  "link",
  "group",
  "sans",
];
const TINT = 0.14;

/** The theme's colours, and its font as `sans`. */
export function readPalette() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(
    TOKENS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]),
  );
}

/** An opaque mixture of two #rrggbb colours. */
export function tint(colour, base, share = TINT) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) =>
    Math.round(channel(colour, at) * share + channel(base, at) * (1 - share)),
  );
  return `rgb(${mixed.join(",")})`;
}

export function overlap(one, other) {
  const across = one.x < other.x + other.width && other.x < one.x + one.width;
  return across && one.y < other.y + other.height && other.y < one.y + one.height;
}

export function contains(rect, point) {
  return overlap(rect, { ...point, width: 0, height: 0 });
}

export function grown(rect, by) {
  return {
    x: rect.x - by,
    y: rect.y - by,
    width: rect.width + 2 * by,
    height: rect.height + 2 * by,
  };
}

/** Colours are the palette's names. Making a brush clears its canvas. */
export class Brush {
  constructor(canvas, size, palette) {
    const ratio = window.devicePixelRatio || 1;
    const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    this.palette = palette;
    this.context = canvas.getContext("2d");
    this.context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.context.clearRect(0, 0, size.width, size.height);
    this.context.textBaseline = "middle";
  }

  block(x, y, width, height, colour) {
    this.context.fillStyle = this.palette[colour];
    this.context.fillRect(x, y, width, height);
  }

  box({ x, y, width, height }, { radius = 0, ...style }) {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
    this.#finish(style);
  }

  circle(x, y, radius, style) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#finish(style);
  }

  line(points, style) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.#finish(style);
  }

  measure(text, { size = 11, bold = false } = {}) {
    this.#setFont(size, bold);
    return this.context.measureText(text).width;
  }

  /** Text that is wider than `room` is elided. A halo keeps it readable over lines. */
  text(text, x, y, { colour = "muted", size = 11, bold = false, align = "left", room, halo } = {}) {
    const { context } = this;
    this.#setFont(size, bold);
    const shown = room === undefined ? text : this.#elide(text, room);
    context.textAlign = align;
    if (halo) {
      Object.assign(context, { strokeStyle: this.palette[halo], lineWidth: 4, lineJoin: "round" });
      context.strokeText(shown, x, y);
    }
    context.fillStyle = this.palette[colour];
    context.fillText(shown, x, y);
  }

  #setFont(size, bold) {
    this.context.font = `${bold ? 600 : 400} ${size}px ${this.palette.sans}`;
  }

  #elide(text, room) {
    const fits = (shown) => this.context.measureText(shown).width <= room;
    if (fits(text)) return text;
    // Characters differ in width, Chinese ones twofold, so the longest start that fits is searched for.
    const characters = [...text];
    const start = (count) => `${characters.slice(0, count).join("")}…`;
    const kept = bisect([...characters.keys()], (place) => fits(start(place + 1)));
    return kept > 0 ? start(kept) : "";
  }

  #finish({ fill, stroke, weight = 1, dash = [], opacity = 1 }) {
    const { context, palette } = this;
    context.globalAlpha = opacity;
    if (fill) {
      context.fillStyle = palette[fill];
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: palette[stroke], lineWidth: weight });
      context.setLineDash(dash);
      context.stroke();
      context.setLineDash([]);
    }
    context.globalAlpha = 1;
  }
}
