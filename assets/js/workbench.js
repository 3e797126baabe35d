// Puts the player and the parts of the page together, for the app and for an exported page.

import { Stage } from "#player/canvas/stage.js";
import { Player } from "#player/player.js";
import { findCytoscape } from "#player/private/cytoscape.js";
import { Sides } from "#player/sides/sides.js";
import { tr } from "#player/state/words.js";
import { runCommands } from "#player/ui/commands.js";
import { Dock } from "#player/ui/dock.js";
import { byId, commandButton, fill, showPanel } from "#player/ui/dom.js";
import { mountInspector } from "#player/ui/inspector.js";
import { listenToKeys, showHelp } from "#player/ui/keys.js";
import { mountLegend } from "#player/ui/legend.js";
import { closeMenus, listenToLinks } from "#player/ui/links.js";
import { mountNotes } from "#player/ui/notes.js";
import { dismissNotices, notify } from "#player/ui/notices.js";
import { mountSearch } from "#player/ui/search.js";
import { mountSteps } from "#player/ui/steps.js";
import { mountTheme, toggleTheme } from "#player/ui/theme.js";
import { mountTransport } from "#player/ui/transport.js";

function showPage({ title, crumbs, size, menus, answer, warning }) {
  document.title = `${title} · skviz`;
  showPanel(byId("crumbs"), crumbs);
  showPanel(byId("menus"), menus ?? "");
  showPanel(byId("answer"), answer);
  fill(byId("size"), size);
  if (warning) notify("info", warning);
}

/**
 * `host` is what differs between the app and an exported page: its `backend`, its own `commands`
 * and header `buttons`, whether the run `isCovered` by another screen, and how to `uncover` it.
 */
export async function assemble(host) {
  const player = new Player(host.backend);
  mountTheme(player);
  const cy = await findCytoscape("graph");
  player.on("load", () => showPage(player.page));
  // The dock comes first, because the stage gets the height that is left.
  mountSteps(player);
  const dock = new Dock(player);
  for (const mount of [mountLegend, mountInspector, mountTransport, mountSearch, mountNotes]) {
    mount(player);
  }
  const stage = new Stage(player, cy);
  const sides = new Sides(player, stage, cy);

  const dismiss = () => {
    const wasBusy = closeMenus(null) || dismissNotices("error", "info") || host.uncover();
    if (!wasBusy && player.scene) player.select("");
  };
  const general = {
    ...host.commands,
    theme: { keys: ["t", "T"], help: tr("light or dark"), run: () => toggleTheme(player) },
    dismiss: { keys: ["Escape"], help: tr("close, or deselect"), run: dismiss },
    help: {
      keys: ["?"],
      help: tr("this list"),
      run: () => showHelp(groups, player.scene?.names ?? { break: tr("break"), phase: tr("pass") }),
    },
  };
  const groups = [
    ...runCommands(player, stage, dock),
    { title: tr("Compare"), commands: sides.commands },
    { title: tr("General"), commands: general },
  ];
  const all = Object.assign({}, ...groups.map((group) => group.commands));
  listenToLinks(player, all);
  listenToKeys((key) => {
    const available = player.scene && !host.isCovered() ? all : general;
    return Object.values(available).find((command) => command.keys?.includes(key));
  });
  const buttons = [
    commandButton("theme", tr("Light or dark (T)"), "◐"),
    commandButton("help", tr("Keys (?)"), "?"),
  ];
  fill(byId("commands"), host.buttons, buttons);
  return { player, stage };
}
