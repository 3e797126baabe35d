// The keyboard, and the help that lists it.

import { PASSIVE_LISTS } from "#player/private/dash.js";
import { tr } from "#player/state/words.js";
import { dialog, element, kicker } from "#player/ui/dom.js";

const KEY_NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Escape: "Esc",
};
/** The only sign that Safari gives of the Enter that ends a composition. */
const COMPOSING = 229;
const TEXT_ENTRY = "input:not([type=checkbox], [type=radio]), textarea, select";
const OWN_KEYS = `${TEXT_ENTRY}, dialog, .ag-root-wrapper, .ag-popup, [role=listbox]:not(.segments, ${PASSIVE_LISTS})`;

function belongsToTarget({ target, key }, clicked) {
  // A dialog keeps the focus for a moment after it has closed.
  if (target.closest("dialog:not([open])")) return false;
  if (target.closest(OWN_KEYS)) return true;
  // What the mouse clicked keeps the focus too, but then the reader means the player.
  if (target === clicked) return false;
  if (key === " ") return target.matches("button, summary, input");
  return key.startsWith("Arrow") && target.matches("[type=radio]");
}

/** The keys that compose a character belong to the input method, so no listener of ours gets them. */
function shieldInputMethods() {
  const shield = (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) event.stopImmediatePropagation();
  };
  window.addEventListener("keydown", shield, { capture: true });
}

export function listenToKeys(find) {
  shieldInputMethods();
  let clicked = null;
  document.addEventListener(
    "click",
    (event) => (clicked = event.detail ? document.activeElement : clicked),
  );
  document.addEventListener("keydown", (event) => {
    const isTyped = event.getModifierState("AltGraph");
    if (!isTyped && event.altKey) return;
    const modifier = !isTyped && (event.ctrlKey || event.metaKey) ? "Ctrl+" : "";
    const { target } = event;
    if (event.key === "Tab") clicked = null;
    if (
      event.key === "Escape" &&
      target.closest(`${TEXT_ENTRY}, .ag-root-wrapper`) &&
      !target.closest("dialog")
    ) {
      target.blur();
      return;
    }
    if (belongsToTarget(event, clicked)) return;
    const command = find(modifier + event.key);
    if (!command) return;
    event.preventDefault();
    command.run();
  });
}

function keyName(key) {
  return (
    KEY_NAMES[key] ??
    (/^[A-Z]$/.test(key)
      ? `Shift+${key}`
      : key.replace(/^[a-z]$/, (letter) => letter.toUpperCase()))
  );
}

/** `names` fills in the words that a scene has for its own breaks and phases. */
export function showHelp(groups, names) {
  const columns = groups.map(({ title, commands }) => {
    const rows = Object.values(commands)
      .filter(({ keys }) => keys)
      .map(({ keys, help }) => {
        const text = typeof help === "function" ? help(names) : help;
        return [element("dt", {}, element("kbd", {}, keyName(keys[0]))), element("dd", {}, text)];
      });
    return element("div", {}, kicker(title), element("dl.facts", {}, rows));
  });
  const close = element(
    "button.dismiss",
    { onclick: () => help.close(), "aria-label": tr("Close") },
    "✕",
  );
  const body = element(
    "div",
    { "data-testid": "help" },
    close,
    element("h2", {}, tr("Keys")),
    element("div.columns", {}, columns),
  );
  const help = dialog("help", body);
  help.addEventListener("pointerdown", (event) => event.target === help && help.close());
  help.addEventListener("keydown", (event) => event.key === "?" && help.close());
}
