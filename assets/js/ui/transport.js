// The transport: buttons, the step's number, and a slider with a segment for each phase.

import { onScrub } from "#player/canvas/pointer.js";
import { clamp } from "#player/canvas/projection.js";
import { msg } from "#player/state/language.js";
import { STOP } from "#player/state/scene.js";
import { tr } from "#player/state/words.js";
import { breakpointMenu } from "#player/ui/breakpoints.js";
import { byId, commandButton, element, fill, trElements } from "#player/ui/dom.js";

/** Of the slider, this much goes by label, so that a short phase can still be read and hit. */
const LABEL_SHARE = 0.85;
const LETTERS_ACROSS = 125;
/** The slider has room for this many triangles. One stands for all the breaks in its stretch. */
const TRIANGLES_ACROSS = 80;

/** A Chinese character is as wide as two letters. */
function columnsOf(text) {
  return text.replace(/\p{Script=Han}/gu, "xx").length;
}

/** Each phase's steps and its stretch of the slider, from 0 to 1. */
function segmentsOf({ phases, lastStep }) {
  const lettersOf = (phase) => columnsOf(phase.label) + 2;
  const letters = phases.reduce((sum, phase) => sum + lettersOf(phase), 0);
  const labelShare = Math.min(LABEL_SHARE, letters / LETTERS_ACROSS);
  let left = 0;
  return phases.map((phase, place) => {
    const count = (phases[place + 1]?.start ?? lastStep + 1) - phase.start;
    const width =
      (labelShare * lettersOf(phase)) / letters + ((1 - labelShare) * count) / (lastStep + 1);
    left += width;
    return { ...phase, count, width, left: left - width };
  });
}

function percent(share) {
  return `${100 * share}%`;
}

class Slider {
  constructor(player) {
    this.player = player;
    this.knob = element("div.knob");
    this.element = element("div.slider", {
      role: "slider",
      tabindex: 0,
      "aria-label": tr("Step"),
      "aria-valuemin": 0,
    });
    new ResizeObserver(() => this.#hideCrampedLabels()).observe(this.element);
    onScrub(this.element, ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      player.pause();
      const step = this.#stepAt(clamp((clientX - left) / width, 0, 1));
      player.withSteps(() => player.goTo(step));
    });
  }

  build() {
    const { scene, notes } = this.player;
    this.segments = segmentsOf(scene);
    this.parts = this.segments.map(({ label, title, left, width }) => {
      const style = `left: ${percent(left)}; width: ${percent(width)}`;
      return element(
        "div.segment",
        { title, style },
        element("div.rail", {}, element("i")),
        element("span", {}, label),
      );
    });
    const marker = (kind, sign) => (step) =>
      element(`b.${kind}`, { style: `left: ${percent(this.#shareOf(step))}` }, sign);
    const breaks = scene.stepsWhere((step) => step.stops & STOP.break);
    const noted = notes.filter((note) => note.isHere && note.target.startsWith("step:"));
    const stars = noted
      .map((note) => Number(note.target.split(":")[1]))
      .filter((step) => step <= scene.lastStep);
    const stretchOf = (step) => Math.round(this.#shareOf(step) * TRIANGLES_ACROSS);
    const isCrowded = breaks.length > TRIANGLES_ACROSS;
    const isFirstThere = (step, place) =>
      !place || stretchOf(step) !== stretchOf(breaks[place - 1]);
    const triangles = (isCrowded ? breaks.filter(isFirstThere) : breaks).map(
      marker("problem", "▲"),
    );
    fill(this.element, this.parts, triangles, stars.map(marker("waiting", "★")), this.knob);
    this.element.setAttribute("aria-valuemax", scene.lastStep);
    this.#hideCrampedLabels();
  }

  show() {
    const { scene, step } = this.player;
    const share = this.#shareOf(step);
    this.knob.style.left = percent(share);
    this.element.setAttribute("aria-valuenow", step);
    this.segments.forEach(({ left, width }, place) => {
      this.parts[place].classList.toggle("current", place === scene.phaseAt(step));
      this.parts[place].querySelector("i").style.width = percent(
        clamp((share - left) / width, 0, 1),
      );
    });
  }

  #hideCrampedLabels() {
    const parts = [...this.element.querySelectorAll(".segment")];
    const isCramped = parts.map((part) => part.lastChild.offsetWidth > part.offsetWidth - 2);
    parts.forEach((part, place) => part.classList.toggle("cramped", isCramped[place]));
  }

  #shareOf(step) {
    const { scene } = this.player;
    if (step === scene.lastStep) return 1;
    const { start, count, left, width } = this.segments[scene.phaseAt(step)];
    return left + (width * (step - start)) / count;
  }

  #stepAt(share) {
    const { start, count, left, width } =
      this.segments.findLast((segment) => segment.left <= share) ?? this.segments[0];
    return start + Math.round((count * (share - left)) / width);
  }
}

function hints({ names }) {
  const hint = (keys, text) =>
    element(
      "span",
      {},
      keys.map((key) => element("kbd", {}, key)),
      text,
    );
  return [
    hint(["←", "→"], tr("step")),
    hint(["b", "n"], names.phase),
    hint(["[", "]"], names.break),
    hint(["c"], tr("real choice")),
  ];
}

function iconButton(command, title) {
  return commandButton(command, title, element(`i.icon.${command}`));
}

export function mountTransport(player) {
  const slider = new Slider(player);
  const position = element("span", { "data-testid": "step-position" });
  const total = element("span");
  const context = element("div.muted");
  const keys = element("div.hints");
  const play = iconButton("play", tr("Play or pause (Space)"));
  play.classList.add("primary");
  const buttons = [
    iconButton("first", tr("First step (Home)")),
    iconButton("back", tr("Step back (←)")),
    play,
    iconButton("forward", tr("Step forwards (→)")),
    iconButton("last", tr("Last step (End)")),
  ];
  const counter = element(
    "div.counter",
    {},
    element("b", {}, trElements(msg("Step {0} of {1}"), position, total)),
    context,
  );
  const parts = [
    element("div.buttons", {}, buttons),
    counter,
    slider.element,
    breakpointMenu(player),
    keys,
  ];

  player.on("load", () => {
    // Not before, so that the step's number appears only once there is a step.
    if (!position.isConnected) fill(byId("transport"), parts);
    total.textContent = player.scene.lastStep;
    fill(keys, hints(player.scene));
  });
  player.on("load whole notes", () => slider.build());
  player.on("whole", () => slider.show());
  player.on("load step notes", () => {
    const phase = player.scene.phases[player.scene.phaseAt(player.step)];
    position.textContent = player.step;
    context.textContent = phase.context || phase.label;
    slider.show();
  });
  player.on("play", () => play.classList.toggle("playing", player.isPlaying));
}
