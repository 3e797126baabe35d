// The exported page: the same player, on answers that were worked out in advance.

// This comes first, since other modules say their words as they load.
import { inPageLanguage, otherLanguageName, switchLanguage } from "#player/ui/page_language.js";
import { unpack } from "#player/state/columns.js";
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

function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place += 1) bytes[place] = text.charCodeAt(place);
  return bytes;
}

async function saveSession() {
  const place = placeOf(player, stage);
  const atThisPlace = (text) => JSON.stringify({ ...JSON.parse(text), place });
  const session = await withLastMember(
    decoded(byId("session").textContent),
    "skviz-session.json",
    atThisPlace,
  );
  download(session, `${data.page.fileStem}.skviz`);
}

function unpacked(base64) {
  const packed = new Blob([decoded(base64)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip")));
}

// No pair of languages reaches from one JSON string into the next.
const data = JSON.parse(inPageLanguage(await unpacked(byId("data").textContent).text()));

function sceneIn(text) {
  return unpack(new TextEncoder().encode(text));
}

let panels;
async function details(selection) {
  panels ??= Promise.all(
    byId("all-details")
      .textContent.split(" ")
      .map((part) => unpacked(part).json()),
  );
  const part = (await panels).find((each) => Object.hasOwn(each, selection));
  return part ? JSON.parse(inPageLanguage(JSON.stringify(part[selection]))) : null;
}

const graph = window.React.createElement(window.dash_cytoscape.Cytoscape, {
  ...setup.graph,
  setProps() {},
});
window.ReactDOM.createRoot(byId("graph-holder")).render(graph);

const { player, stage } = await assemble({
  backend: {
    isLive: false,
    details,
    tab: async (key) => data.tabs[key],
    sides: async () => ({ sides: data.sides, versus: data.versus && sceneIn(data.versus) }),
    plotly: async () => window.Plotly,
    showTable() {},
    navigate: () =>
      notify("brief", tr("That needs another replay. Save the session, and open it in skviz.")),
  },
  commands: {
    saveSession: { run: saveSession },
    switchLanguage: {
      run() {
        player.emit("link");
        switchLanguage();
      },
    },
  },
  buttons: [
    commandButton(
      "saveSession",
      tr("Save the session, to open it in skviz and try changes"),
      tr("Save session"),
    ),
    commandButton("savePicture", tr("Save a picture of the canvas"), "PNG"),
    otherLanguageName && commandButton("switchLanguage", tr("Language"), otherLanguageName),
  ],
  isCovered: () => false,
  uncover: () => false,
});
recoverPlace();
keepPlaceInAddress(player, stage, () => true);
keepJumpsInHistory(player);
player.load(new Scene(sceneIn(data.scene)), data.page, placeToOpen(data.page));
