// Moves between runs. The query string says which run; it changes only once that run has loaded.

import { Scene } from "../state/scene.js";
import { matchingStep } from "../state/seek.js";
import { placeToOpen } from "../ui/address.js";
import { dialog, element, showPanel } from "../ui/dom.js";
import { dismissNotices, notify } from "../ui/notices.js";
import { showForm } from "./dash.js";
import { call, getJson, withProgress } from "./http.js";

/** Both at once, since the server makes them from one replay. */
export function fetchRun(address) {
  return withProgress("Opening", (watched) => {
    return Promise.all(["page", "scene"].map((route) => getJson(route, { address }, watched())));
  });
}

export function withSettings(address, changes) {
  const parts = new URLSearchParams(address);
  for (const [name, value] of Object.entries(changes)) {
    parts.delete(name);
    for (const item of [value ?? []].flat()) parts.append(name, item);
  }
  return parts.toString();
}

function dumpOf(address) {
  return new URLSearchParams(address).get("dump");
}

export class Navigator {
  /** That of the run on show. */
  address = "";
  #asked = 0;

  constructor(player, stage, start) {
    Object.assign(this, { player, stage, start });
  }

  get isCurrent() {
    return Boolean(this.address) && location.search.slice(1) === this.address;
  }

  /** Open what the address bar says: at the start, and after Back. */
  async restore(fetching) {
    const address = location.search.slice(1);
    if (!address) return this.showStart();
    if (address === this.address) return this.start.hide();
    return this.#open(address, fetching, (_scene, page) => placeToOpen(page));
  }

  showStart(forComparing = false) {
    return this.start.show({ canReturn: Boolean(this.address), forComparing });
  }

  /** From the start screen, back to the run beneath it. */
  return() {
    if (!this.isCurrent) history.pushState(null, "", `?${this.address}`);
    this.start.hide();
    this.player.emit("view");
  }

  /** Follow a link that leads to another run. */
  async go(link) {
    if (link.open && this.start.isForComparing) {
      await this.go({ set: { versus: link.open }, tab: "compare" });
      return;
    }
    const same =
      link.settings === undefined
        ? this.address
        : withSettings(link.settings, { dump: dumpOf(this.address) });
    const address = withSettings(link.open ?? same, link.set ?? {});
    const isNewGraph = link.open !== undefined || link.afresh;
    await this.#open(address, null, (scene, page) => {
      const place = isNewGraph ? { ...page.place } : this.#samePlace(scene);
      if (link.step !== undefined) {
        Object.assign(place, { step: link.step, selection: "", viewport: null, anchor: null });
      }
      if (link.select !== undefined) Object.assign(place, { selection: link.select, reveal: true });
      if (link.node !== undefined) {
        Object.assign(place, { selection: scene.selectionOf(link.node), reveal: true });
      }
      if (link.afresh) place.tab = this.player.tab;
      return { ...place, tab: link.tab ?? place.tab };
    });
    if (link.board !== undefined) this.player.follow({ board: link.board });
  }

  #samePlace(scene) {
    const { player } = this;
    const isNode = player.selection.startsWith("node:");
    return {
      step: matchingStep(player.scene, player.step, scene),
      selection: isNode ? player.selection : player.selection ? null : "",
      tab: player.tab,
      breakpoints: player.breakpoints,
      anchor: this.stage.anchor(),
    };
  }

  async #open(address, fetching, placeIn) {
    const asked = ++this.#asked;
    const answer = await (fetching ?? fetchRun(address)).catch((refusal) =>
      this.#recover(address, refusal),
    );
    if (!answer || asked !== this.#asked) return;
    const [page, data] = answer;
    const scene = new Scene(data);
    const place = placeIn(scene, page);
    const isNewDump = dumpOf(address) !== dumpOf(this.address);
    if (location.search.slice(1) !== address) history.pushState(null, "", `?${address}`);
    this.address = location.search.slice(1);
    this.start.hide();
    dismissNotices("error", "info");
    document.activeElement.blur();
    this.player.load(scene, page, place);
    showForm(address);
    if (page.draft && isNewDump) showPanel(notify("info").body, page.draft);
    if (page.hasEdits) await call("draft", { address }, { method: "PUT" });
  }

  async #recover(address, refusal) {
    if (this.address) showForm(this.address);
    else await this.showStart();
    if (!refusal.missing?.length) throw refusal;
    askFor(refusal.missing, (values) => this.go({ open: withSettings(address, values) }));
  }
}

/** Some dumps lack a setting that must not be guessed. */
function askFor(names, onAnswer) {
  const fields = names.map((name) => {
    const label = name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
    return element(
      "label.field",
      {},
      element("span", {}, label),
      element("input", { name, required: "", type: "number", min: 0 }),
    );
  });
  const submit = ({ target }) => {
    box.close();
    onAnswer(Object.fromEntries(new FormData(target)));
  };
  const box = dialog(
    "missing",
    element(
      "form",
      { onsubmit: submit, "data-testid": "missing-settings" },
      element("h2", {}, "The dump does not record these"),
      element("p.muted", {}, "The result depends on them, so skviz does not guess."),
      fields,
      element("div.buttons", {}, element("button.button.primary", {}, "Open")),
    ),
  );
}
