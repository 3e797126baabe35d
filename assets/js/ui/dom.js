// Building elements. Strings always become text, never markup.

import { translate } from "#player/state/language.js";

export function byId(id) {
  return document.getElementById(id);
}

/** `element("a.button", {onclick}, "text")`. Attributes that are false or missing are left out. */
export function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made.addEventListener(key.slice(2), value);
    else if (value !== false && value !== undefined) made.setAttribute(key, value);
  }
  fill(made, children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** Show a panel from Python, which has escaped whatever came from a dump. */
export function showPanel(parent, html) {
  if (parent.shownPanel === html) return;
  // A panel that refreshes itself must not take the keyboard's place, or fold what was unfolded.
  const focusable = () => [...parent.querySelectorAll("a, button, input, summary, [tabindex]")];
  const focused = focusable().indexOf(document.activeElement);
  const unfolded = [...parent.querySelectorAll("details")].map((details) => details.open);
  const isRefresh = Boolean(parent.querySelector("[data-refresh]"));
  parent.innerHTML = html;
  parent.shownPanel = html;
  if (!isRefresh) return;
  parent
    .querySelectorAll("details")
    .forEach((details, place) => (details.open = unfolded[place] ?? details.open));
  focusable()[focused]?.focus({ preventScroll: true });
}

const BUSY_MS = 1000;
let lastInput = -Infinity;
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, (event) => (lastInput = event.timeStamp), { capture: true });
}

/** Call `refresh` when a panel asks for it, but not while its reader is typing, stepping or waiting
 * for another run. The
 * server's background work pauses while nobody asks, which leaves the processor to the canvas. */
export function whenStale(parent, player, refresh) {
  const delay = parent.querySelector("[data-refresh]")?.dataset.refresh;
  clearTimeout(parent.refreshTimer);
  if (!delay) return;
  parent.refreshTimer = setTimeout(() => {
    const isTyping =
      parent.contains(document.activeElement) && document.activeElement.matches("input");
    const isBusy = player.backend.isLoading || performance.now() - lastInput < BUSY_MS;
    if (isTyping || isBusy) whenStale(parent, player, refresh);
    else refresh();
  }, Number(delay));
}

export function link(target, ...children) {
  const attributes = Object.entries(target).map(([part, value]) => [`data-${part}`, value]);
  return element("a", { href: "#", ...Object.fromEntries(attributes) }, children);
}

export function sentence(pieces) {
  return pieces.map(({ text, role, target, hint }) => {
    if (role === "text") return text;
    if (role === "code") return element("code", {}, text);
    const made = link({ [role]: target }, text);
    if (hint) made.title = hint;
    return made;
  });
}

/** Like `tr`, for a `msg` whose placeholders are elements. */
export function trElements(message, ...elements) {
  const parts = translate(message).split(/\{(\d+)\}/);
  return parts.map((part, place) => (place % 2 ? elements[part] : part));
}

export function kicker(title, detail) {
  return element("div.kicker", {}, element("b", {}, title), detail && [" · ", detail]);
}

export function tags(codes) {
  return codes
    .split(" ")
    .filter(Boolean)
    .map((code) => element("code.tag", {}, code));
}

/** A button that runs one of the commands of commands.js. */
export function commandButton(command, title, ...children) {
  return element(
    "button.button",
    { "data-command": command, title, "aria-label": title },
    children,
  );
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A modal dialog that removes itself when it is closed. */
export function dialog(name, ...children) {
  const made = element(`dialog.${name}`, { onclose: () => made.remove() }, children);
  document.body.append(made);
  made.showModal();
  return made;
}
