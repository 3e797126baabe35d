// The dock: its tabs, and what the open one holds.

import { onScrub } from "#player/canvas/pointer.js";
import { clamp } from "#player/canvas/projection.js";
import { thousands, tr } from "#player/state/words.js";
import { byId, element, fill, showPanel, whenStale } from "#player/ui/dom.js";
import { PlotPane } from "#player/ui/plots.js";

const DOCK_SHARES = [0.12, 0.85];

export class Dock {
  #plots = [];
  #asked = 0;

  constructor(player) {
    this.player = player;
    player.on("load", () => this.#load());
    player.on("tab", () => this.#open());
    player.on("notes", () => this.#showTabs());
    player.on("action", () => this.#fetch({ withPlots: false }));
    player.on("select", () => this.#followSelection());
    player.on("step select details", () => this.#plots.forEach((plot) => plot.drawCursor()));
    player.on("theme", () => this.#renderPlots());
    // A grid has keys of its own, but whoever clicks a row wants to go on stepping.
    byId("grid").addEventListener("click", ({ target, detail }) => {
      if (detail && target.closest(".ag-row")) document.activeElement.blur();
    });
    onScrub(byId("dock-handle"), (event) => this.#dragTo(event.clientY));
  }

  get tabs() {
    const { page, notes, backend } = this.player;
    const hasNotes = backend.isLive || notes.length > 0;
    return hasNotes
      ? [...page.tabs, { key: "notes", title: tr("Notes"), count: notes.length || null }]
      : page.tabs;
  }

  get #current() {
    return this.tabs.find((tab) => tab.key === this.player.tab) ?? this.tabs[0];
  }

  toggle() {
    byId("workspace").classList.toggle("dock-folded");
    this.player.emit("dock");
  }

  #load() {
    const { opening } = this.player.page;
    const workspace = byId("workspace");
    const layout = JSON.stringify([opening.dock_on_top, opening.dock_share]);
    // A what-if keeps the height that the reader chose.
    if (workspace.dataset.layout !== layout) {
      workspace.style.setProperty("--dock-share", opening.dock_share);
    }
    workspace.dataset.layout = layout;
    workspace.classList.toggle("dock-on-top", opening.dock_on_top);
    const wanted = this.player.tab;
    this.#open();
    if (!this.player.page.hasAllTabs) this.#completeTabs(wanted);
  }

  /** A long run is drawn before all of its tabs are known. `wanted` may be among the late ones. */
  async #completeTabs(wanted) {
    const { page, tab: shown } = this.player;
    Object.assign(page, { tabs: await this.player.backend.tabs(), hasAllTabs: true });
    if (page !== this.player.page) return;
    if (wanted !== shown && this.player.tab === shown) this.player.openTab(wanted);
    else this.#showTabs();
  }

  #open() {
    const tab = this.#current;
    this.player.tab = tab.key;
    byId("workspace").classList.remove("dock-folded");
    this.#showTabs();
    for (const pane of ["steps", "notes"]) byId(pane).hidden = tab.key !== pane;
    byId("grid").hidden = !tab.hasTable;
    this.player.backend.showTable(tab.hasTable ? tab.key : null);
    this.#show({ panel: "", plots: [] }, true);
    this.#fetch({ withPlots: true });
    this.player.emit("dock");
  }

  #showTabs() {
    const hadFocus = byId("tabs").contains(document.activeElement);
    const buttons = this.tabs.map(({ key, title, count }) => {
      const attributes = {
        "data-tab": key,
        role: "tab",
        "aria-selected": String(key === this.player.tab),
      };
      return element("button", attributes, title, count !== null && ` ${thousands(count)}`);
    });
    const { hint } = this.#current;
    fill(
      byId("tabs"),
      element("div", { role: "tablist" }, buttons),
      element("span.muted", { title: hint }, hint),
    );
    if (hadFocus) byId("tabs").querySelector("[aria-selected=true]").focus();
  }

  #followSelection() {
    if (this.#current.followsSelection) this.#fetch({ withPlots: false });
    this.#markSelection();
  }

  #markSelection() {
    for (const row of byId("panel").querySelectorAll("[data-select]")) {
      // A selection may go on to name a part, as `finding:2:5` does.
      const isCurrent = `${this.player.selection}:`.startsWith(`${row.dataset.select}:`);
      row.classList.toggle("current", isCurrent);
    }
  }

  async #fetch({ withPlots }) {
    const asked = ++this.#asked;
    const tab = this.#current;
    if (!tab.hasContent) return;
    const content = await this.player.backend.tab(tab.key, this.player.selection);
    if (asked === this.#asked) {
      this.#show(content, withPlots || this.#plots.length !== content.plots.length);
    }
  }

  #show({ panel, plots }, withPlots) {
    showPanel(byId("panel"), panel);
    byId("panel").hidden = !panel;
    this.#markSelection();
    whenStale(byId("panel"), this.player, () => this.#fetch({ withPlots: false }));
    if (!withPlots) return;
    for (const plot of this.#plots) if (window.Plotly) plot.remove(window.Plotly);
    this.#plots = plots.map((plot) => new PlotPane(this.player, plot));
    fill(
      byId("plots"),
      this.#plots.map((plot) => plot.element),
    );
    byId("plots").hidden = plots.length === 0;
    this.#renderPlots();
  }

  async #renderPlots() {
    if (this.#plots.length === 0) return;
    const Plotly = await this.player.backend.plotly();
    await Promise.all(this.#plots.map((plot) => plot.render(Plotly)));
  }

  #dragTo(y) {
    const workspace = byId("workspace");
    const { top, height } = workspace.getBoundingClientRect();
    const above = (y - top) / height;
    const share = workspace.classList.contains("dock-on-top") ? above : 1 - above;
    workspace.classList.remove("dock-folded");
    workspace.classList.add("dock-dragged");
    workspace.style.setProperty("--dock-share", clamp(share, ...DOCK_SHARES));
    this.player.emit("dock");
  }
}
