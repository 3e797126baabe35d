// Undo and Redo, as commands and as links in the answer bar.

import { tr } from "#player/state/words.js";
import { byId, element, fill } from "#player/ui/dom.js";

/** `navigator` is a function, since the commands are needed before it exists. */
export function undoCommands(navigator) {
  return {
    undo: {
      keys: ["u", "Ctrl+z"],
      help: tr("undo a change (or Ctrl+Z)"),
      run: () => navigator().travel("undo"),
    },
    redo: {
      keys: ["U", "Ctrl+Z", "Ctrl+y"],
      help: tr("redo it"),
      run: () => navigator().travel("redo"),
    },
  };
}

export function mountUndo(player, navigator) {
  const links = element("span.undo");
  const offer = (command, label) =>
    navigator.can(command) && element("a", { href: "#", "data-command": command }, label);
  player.on("load trail", () => {
    fill(links, offer("undo", tr("Undo")), offer("redo", tr("Redo")));
    byId("answer").append(links);
  });
}
