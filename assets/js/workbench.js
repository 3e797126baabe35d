// Puts the player and the parts of the page together, for the app and for an exported page.

import { findCytoscape } from "./canvas/graph.js";
import { Stage } from "./canvas/stage.js";
import { Player } from "./player.js";
import { runCommands } from "./ui/commands.js";
import { Dock } from "./ui/dock.js";
import { byId, commandButton, fill, showPanel } from "./ui/dom.js";
import { mountInspector } from "./ui/inspector.js";
import { listenToKeys, showHelp } from "./ui/keys.js";
import { mountLegend } from "./ui/legend.js";
import { closeMenus, listenToLinks } from "./ui/links.js";
import { mountNotes } from "./ui/notes.js";
import { dismissNotices, notify } from "./ui/notices.js";
import { mountSearch } from "./ui/search.js";
import { mountSteps } from "./ui/steps.js";
import { mountTheme, toggleTheme } from "./ui/theme.js";
import { mountTransport } from "./ui/transport.js";

const USUAL_NAMES = { break: "break", phase: "pass" };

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

  const dismiss = () => {
    const wasBusy = closeMenus(null) || dismissNotices("error", "info") || host.uncover();
    if (!wasBusy && player.scene) player.select("");
  };
  const general = {
    ...host.commands,
    theme: { keys: ["t", "T"], help: "light or dark", run: () => toggleTheme(player) },
    dismiss: { keys: ["Escape"], help: "close, or deselect", run: dismiss },
    help: {
      keys: ["?"],
      help: "this list",
      run: () => showHelp(groups, player.scene?.names ?? USUAL_NAMES),
    },
  };
  const groups = { ...runCommands(player, stage, dock), General: general };
  const all = Object.assign({}, ...Object.values(groups));
  listenToLinks(player, all);
  listenToKeys((key) => {
    const available = player.scene && !host.isCovered() ? all : general;
    return Object.values(available).find((command) => command.keys?.includes(key));
  });
  const buttons = [
    commandButton("theme", "Light or dark (T)", "◐"),
    commandButton("help", "Keys (?)", "?"),
  ];
  fill(byId("commands"), host.buttons, buttons);
  return { player, stage };
}
