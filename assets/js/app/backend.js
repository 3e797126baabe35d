// What the player asks of the server.

import { placeOf } from "../ui/location.js";
import { download } from "../ui/dom.js";
import { isAnonymous } from "./anonymity.js";
import { showGrid } from "./dash.js";
import { API, call, getJson, withProgress } from "./http.js";
import { fetchSteps } from "./navigator.js";
import { loadScript } from "./scripts.js";

export class Backend {
  isLive = true;
  /** Set once the page is assembled. */
  navigator = null;

  get #run() {
    return { address: this.navigator.address };
  }

  navigate(link) {
    return this.navigator.go(link);
  }

  steps() {
    return fetchSteps(this.navigator.address);
  }

  details(selection) {
    return withProgress("Looking it up", (watched) =>
      getJson("details", { ...this.#run, selection }, watched()),
    );
  }

  tab(tab, selection) {
    return withProgress("Preparing the tab", (watched) =>
      getJson("tab", { ...this.#run, tab, selection }, watched()),
    );
  }

  showTable(tab) {
    showGrid(this.navigator.address, tab);
  }

  act(action) {
    return call(`action/${encodeURIComponent(action)}`, this.#run, { method: "PUT" });
  }

  /** Gives all the notes that there now are. */
  saveNote(note, method) {
    return getJson("notes", this.#run, { method, body: JSON.stringify(note), keepalive: true });
  }

  async export(suffix, table) {
    const { player, stage } = this.navigator;
    const anonymise = isAnonymous();
    const body = JSON.stringify({ suffix, table, anonymise, place: placeOf(player, stage) });
    const response = await withProgress("Exporting", (watched) =>
      call("export", this.#run, watched({ method: "PUT", body })),
    );
    const name = anonymise ? "model" : player.page.fileStem;
    download(await response.blob(), [name, table].filter(Boolean).join("-") + suffix);
  }

  /** Nearly five megabytes, so only views that plot load it. */
  async plotly() {
    await loadScript(`${API}plotly.js`, "the plots");
    return window.Plotly;
  }
}
