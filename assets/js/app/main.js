// The app's entry point.

import { withSettings } from "../state/address.js";
import { keepPlaceInAddress, recoverPlace } from "../ui/location.js";
import { byId, commandButton } from "../ui/dom.js";
import { copyText } from "../ui/notices.js";
import { assemble } from "../workbench.js";
import { keepAnonymity } from "./anonymity.js";
import { Backend } from "./backend.js";
import { connectDash } from "./dash.js";
import { reportRefusals } from "./http.js";
import { Navigator, fetchRun } from "./navigator.js";
import { StartScreen } from "./start.js";

/** The cookie has the token now; in the address it would only end up in links and screenshots. */
function tidyAddress() {
  const home = document.querySelector("meta[name=skviz-home]").content;
  const address = withSettings(location.search, { token: null }) || home;
  history.replaceState(null, "", `${location.pathname}${address && `?${address}`}${location.hash}`);
  return address;
}

function copyLink() {
  player.emit("link");
  return copyText(location.href);
}

reportRefusals();
const firstAddress = tidyAddress();
recoverPlace();
// Fetched while Dash is still starting. A refusal is dealt with once there is a page to show it on.
const firstRun = firstAddress ? fetchRun(firstAddress) : null;
firstRun?.catch(() => {});

const backend = new Backend();
const start = new StartScreen((address) =>
  address ? runs.go({ open: address }) : runs.showStart(start.isForComparing),
);
connectDash((link) => player.follow(link));
const { player, stage } = await assemble({
  backend,
  commands: {
    open: { keys: ["o", "O"], help: "open another dump", run: () => runs.showStart() },
    openVersus: { run: () => runs.showStart(true) },
    forgetDraft: { run: () => runs.forgetDraft() },
    survey: { run: () => start.survey() },
    chooseFolder: { run: () => byId("folder-input").click() },
    chooseFile: { run: () => byId("file-input").click() },
    copyLink: { run: copyLink },
  },
  buttons: [commandButton("open", "Open another dump (O)", "Open…")],
  isCovered: () => start.isShown,
  uncover() {
    const canReturn = start.isShown && Boolean(runs.address);
    if (canReturn) runs.return();
    return canReturn;
  },
});
const runs = new Navigator(player, stage, start);
backend.navigator = runs;
keepAnonymity(player);
keepPlaceInAddress(player, stage, () => runs.isCurrent);
window.addEventListener("popstate", () => runs.restore());
runs.restore(firstRun);
