// What the player asks of the server.

import { isAnonymous } from "#player/app/anonymity.js";
import { Grid } from "#player/app/grid.js";
import { API, call, getJson, withProgress } from "#player/app/http.js";
import { NoteSync } from "#player/app/notes.js";
import { fetchSteps, sceneIn } from "#player/app/runs.js";
import { loadScripts } from "#player/app/scripts.js";
import { tr } from "#player/state/words.js";
import { download } from "#player/ui/dom.js";
import { placeOf } from "#player/ui/location.js";

export class Backend {
  isLive = true;
  navigator = null;
  #grid;
  #notes;

  /** Once the page is assembled. */
  connect(navigator) {
    this.navigator = navigator;
    this.#grid = new Grid(navigator.player);
    this.#notes = new NoteSync(navigator.player, () => navigator.address);
  }

  get #run() {
    return { address: this.navigator.address };
  }

  get isLoading() {
    return this.navigator.isLoading;
  }

  navigate(link) {
    return this.navigator.go(link);
  }

  steps() {
    return fetchSteps(this.navigator.address);
  }

  sides() {
    return withProgress(tr("Comparing the runs"), async (watched) => {
      const { sides, address } = await getJson("sides", this.#run, watched());
      const versus = await sceneIn(await call("scene", { address }, watched()));
      return { sides, versus, steps: () => fetchSteps(address) };
    });
  }

  details(selection) {
    return withProgress(tr("Looking it up"), (watched) =>
      getJson("details", { ...this.#run, selection }, watched()),
    );
  }

  tab(tab, selection) {
    return withProgress(tr("Preparing the tab"), (watched) =>
      getJson("tab", { ...this.#run, tab, selection }, watched()),
    );
  }

  tabs() {
    return getJson("tabs", this.#run);
  }

  showTable(tab) {
    this.#grid.show(this.navigator.address, tab);
  }

  act(action) {
    return call(`action/${encodeURIComponent(action)}`, this.#run, { method: "PUT" });
  }

  noteStore() {
    return this.#notes.store();
  }

  async export(suffix, table) {
    const { player, stage } = this.navigator;
    const anonymise = isAnonymous();
    const body = JSON.stringify({ suffix, table, anonymise, place: placeOf(player, stage) });
    const response = await withProgress(tr("Exporting"), (watched) =>
      call("export", this.#run, watched({ method: "PUT", body })),
    );
    const name = anonymise ? "model" : player.page.fileStem;
    download(await response.blob(), [name, table].filter(Boolean).join("-") + suffix);
  }

  /** Nearly five megabytes, so only views that plot load it. */
  async plotly() {
    await loadScripts(
      [`${API}plotly.js`],
      tr("Loading the plots"),
      tr("Loading the plots failed. Is the skviz server still running?"),
    );
    return window.Plotly;
  }
}
