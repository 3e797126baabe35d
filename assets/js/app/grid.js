// The dock's table. Dash draws it; this marks what is selected, follows clicks, and keeps each
// table's sort, filter and scroll while the reader is in another tab or another run of the dump.

import { ask } from "#player/app/dash.js";
import { loadScripts } from "#player/app/scripts.js";
import { dumpOf } from "#player/state/address.js";
import { markTest } from "#player/state/marking.js";
import { tr } from "#player/state/words.js";
import { byId } from "#player/ui/dom.js";
import { setup } from "#player/ui/setup.js";

export class Grid {
  #api = null;
  /** How the reader left each table, by dump and tab. */
  #states = new Map();
  #key = "";
  #serial = 0;
  #isMarked = () => false;
  #isFollowing = false;
  /** The scroll, in pixels. A hidden grid no longer knows it. */
  #top = 0;

  constructor(player) {
    this.player = player;
    player.on("select", () => this.#mark(!this.#isFollowing));
  }

  /** `tab` is null for none. */
  async show(address, tab) {
    const wasShown = Boolean(this.#key);
    this.#remember();
    this.#api = null;
    this.#key = tab ? `${dumpOf(address)} ${tab}` : "";
    // Each table is a new component, which therefore inherits nothing from the one before.
    const id = `grid-${++this.#serial}`;
    const isWanted = () => id === `grid-${this.#serial}`;
    if (!tab) return wasShown && ask("grid-request", null);
    byId("grid").ariaBusy = "true";
    try {
      return await this.#fetch({ address, tab, id }, isWanted);
    } finally {
      if (isWanted()) byId("grid").ariaBusy = "false";
    }
  }

  async #fetch(request, isWanted) {
    await loadScripts(
      setup.lateScripts.grid,
      tr("Loading the table"),
      tr("Loading the table failed. Is the skviz server still running?"),
    );
    if (!isWanted()) return undefined;
    ask("grid-request", request);
    // It gives up on a table that never comes, such as one that a later request replaced.
    const api = await window.dash_ag_grid.getApiAsync(request.id).catch(() => null);
    return api && isWanted() && this.#adopt(api);
  }

  #adopt(api) {
    this.#api = api;
    api.setGridOption("rowClassRules", { current: ({ data }) => this.#isMarked(data.link) });
    api.addEventListener("rowClicked", ({ data }) => this.#follow(data.link));
    api.addEventListener("cellKeyDown", ({ data, event }) => {
      if (event.key === "Enter" || event.key === " ") this.#follow(data.link);
    });
    api.addEventListener("bodyScroll", ({ top }) => (this.#top = top));
    const state = this.#states.get(this.#key);
    this.#top = state?.top ?? 0;
    if (state) {
      api.applyColumnState({ state: state.sort });
      api.setFilterModel(state.filter);
      const row = Math.round(state.top / api.getGridOption("rowHeight"));
      api.ensureIndexVisible(Math.max(0, Math.min(row, api.getDisplayedRowCount() - 1)), "top");
    }
    this.#mark(state?.selection !== this.player.selection);
    byId("grid").dataset.shown = this.#serial;
  }

  #remember() {
    delete byId("grid").dataset.shown;
    const api = this.#api;
    if (!api || api.isDestroyed()) return;
    const sort = api.getColumnState().map(({ colId, sort, sortIndex }) => {
      return { colId, sort, sortIndex };
    });
    const { selection } = this.player;
    this.#states.set(this.#key, { sort, filter: api.getFilterModel(), top: this.#top, selection });
  }

  #follow(link) {
    if (!link) return;
    this.#isFollowing = true;
    this.player.follow(link);
    this.#isFollowing = false;
  }

  /** `reveal` scrolls to the first marked row. */
  #mark(reveal) {
    const api = this.#api;
    if (!api || api.isDestroyed()) return;
    this.#isMarked = markTest(this.player);
    // Setting a row's data again makes the grid apply its class rules, and keeps the focus.
    for (const row of api.getRenderedNodes()) row.updateData(row.data);
    let first = null;
    api.forEachNodeAfterFilterAndSort((row) => {
      if (reveal && !first && this.#isMarked(row.data.link)) first = row;
    });
    if (first) api.ensureNodeVisible(first);
  }
}
