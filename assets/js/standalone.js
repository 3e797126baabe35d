// The exported page: the same player, on answers that were worked out in advance.

import { Scene } from "#player/state/scene.js";
import { tr } from "#player/state/words.js";
import { withLastMember } from "#player/state/zip.js";
import { byId, commandButton, download } from "#player/ui/dom.js";
import {
  keepJumpsInHistory,
  keepPlaceInAddress,
  placeOf,
  placeToOpen,
  recoverPlace,
} from "#player/ui/location.js";
import { notify } from "#player/ui/notices.js";
import { setup } from "#player/ui/setup.js";
import { assemble } from "#player/workbench.js";

function embedded(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place += 1) bytes[place] = text.charCodeAt(place);
  return bytes;
}

async function saveSession() {
  const place = placeOf(player, stage);
  const atThisPlace = (text) => JSON.stringify({ ...JSON.parse(text), place });
  const session = await withLastMember(embedded("session"), "skviz-session.json", atThisPlace);
  download(session, `${data.page.fileStem}.skviz`);
}

const data = await new Response(
  new Blob([embedded("data")]).stream().pipeThrough(new DecompressionStream("gzip")),
).json();

const graph = window.React.createElement(window.dash_cytoscape.Cytoscape, {
  ...setup.graph,
  setProps() {},
});
window.ReactDOM.createRoot(byId("graph-holder")).render(graph);

const { player, stage } = await assemble({
  backend: {
    isLive: false,
    details: async (selection) =>
      Object.hasOwn(data.details, selection) ? data.details[selection] : null,
    tab: async (key) => data.tabs[key],
    sides: async () => data,
    plotly: async () => window.Plotly,
    showTable() {},
    navigate: () =>
      notify("brief", tr("That needs another replay. Save the session, and open it in skviz.")),
  },
  commands: {
    saveSession: { run: saveSession },
  },
  buttons: [
    commandButton(
      "saveSession",
      tr("Save the session, to open it in skviz and try changes"),
      tr("Save session"),
    ),
    commandButton("savePicture", tr("Save a picture of the canvas"), "PNG"),
  ],
  isCovered: () => false,
  uncover: () => false,
});
recoverPlace();
keepPlaceInAddress(player, stage, () => true);
keepJumpsInHistory(player);
player.load(new Scene(data.scene), data.page, placeToOpen(data.page));
