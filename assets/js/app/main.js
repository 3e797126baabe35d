// The app's entry point.

import { keepAnonymity } from "#player/app/anonymity.js";
import { offerArrivals } from "#player/app/arrivals.js";
import { Backend } from "#player/app/backend.js";
import { connectForm } from "#player/app/dash.js";
import { getJson, reportRefusals } from "#player/app/http.js";
import { languageButton, switchLanguage } from "#player/app/language.js";
import { Navigator } from "#player/app/navigator.js";
import { fetchRun } from "#player/app/runs.js";
import { StartScreen } from "#player/app/start.js";
import { mountUndo, undoCommands } from "#player/app/undo.js";
import { startDash } from "#player/private/dash.js";
import { dumpOf, withSettings } from "#player/state/address.js";
import { tr } from "#player/state/words.js";
import { byId, commandButton } from "#player/ui/dom.js";
import { keepPlaceInAddress, recoverPlace } from "#player/ui/location.js";
import { copyText } from "#player/ui/notices.js";
import { setup } from "#player/ui/setup.js";
import { assemble } from "#player/workbench.js";

/** The cookie has the token now; in the address it would only end up in links and screenshots. */
function tidyAddress() {
  const address = withSettings(location.search, { token: null }) || setup.home;
  history.replaceState(
    history.state,
    "",
    `${location.pathname}${address && `?${address}`}${location.hash}`,
  );
  return address;
}

function copyLink() {
  player.emit("link");
  return copyText(location.href);
}

async function removeUpload({ list }) {
  return runs.forget(await getJson(`upload/${list}`, {}, { method: "DELETE" }));
}

reportRefusals();
const firstAddress = tidyAddress();
recoverPlace();
// Fetched while Dash is still starting. A refusal is dealt with once there is a page to show it on.
const firstRun = dumpOf(firstAddress) ? fetchRun(firstAddress) : null;
firstRun?.catch(() => {});

const backend = new Backend();
const start = new StartScreen(
  (address) => (address ? runs.go({ open: address }) : runs.showStart()),
  () => runs.address,
);
connectForm((link) => player.follow(link));
startDash();
const { player, stage } = await assemble({
  backend,
  commands: {
    open: { keys: ["o", "O"], help: tr("open another dump"), run: () => runs.showStart() },
    openVersus: { run: () => runs.showStart({ for: runs.address }) },
    forgetDraft: { run: () => runs.forgetDraft() },
    groupDumps: { run: ({ list }) => runs.showStart({ groups: list }) },
    removeUpload: { run: removeUpload },
    ...undoCommands(() => runs),
    chooseFolder: { run: () => byId("folder-input").click() },
    chooseFile: { run: () => byId("file-input").click() },
    switchLanguage: { run: switchLanguage },
    copyLink: { run: copyLink },
  },
  buttons: [commandButton("open", tr("Open another dump (O)"), tr("Open…")), languageButton()],
  isCovered: () => start.isShown,
  uncover() {
    const canReturn = start.isShown && Boolean(runs.address);
    if (canReturn) runs.return();
    return canReturn;
  },
});
const runs = new Navigator(player, stage, start);
backend.connect(runs);
mountUndo(player, runs);
keepAnonymity(player);
offerArrivals(runs);
keepPlaceInAddress(player, stage, () => runs.isCurrent);
runs.begin(firstRun);
