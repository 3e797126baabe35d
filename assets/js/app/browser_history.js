// Makes the browser's history and address bar follow the trail, and reports Back and Forward.

import { withSettings } from "#player/state/address.js";
import { asked, newTrail } from "#player/state/trail.js";
import { randomName } from "#player/app/http.js";

/** Browsers keep only so many entries, and say nothing when asked for one that they have dropped. */
const PATIENCE_MS = 1000;

function addressInBar() {
  return withSettings(location.search);
}

export class BrowserHistory {
  /** Tells this trail's entries from those of an earlier visit in the same tab. */
  #name;
  /** Moving through the history takes time, so whatever follows a move waits its turn. */
  #queue = Promise.resolve();
  #waiting = 0;
  #onArrival = null;

  /** `onMove` gets the id of the entry that the user went to. It is undefined for an address that
   * they typed, or one from another trail. */
  constructor(onMove) {
    window.addEventListener("popstate", ({ state }) => {
      if (this.#onArrival) this.#onArrival();
      else onMove(state?.name === this.#name ? state.id : undefined);
    });
  }

  get isSettled() {
    return this.#waiting === 0;
  }

  /** The trail that led to the address bar's entry, as after a reload; or else a new one. */
  recover() {
    const { name, id } = history.state ?? {};
    const kept = JSON.parse(sessionStorage.getItem(`skviz-trail-${name}`));
    const index = kept?.entries.findIndex((entry) => entry.id === id) ?? -1;
    const isKnown = index >= 0 && kept.entries[index].address === addressInBar();
    this.#name = isKnown ? name : randomName();
    const trail = isKnown ? { ...kept, index } : newTrail(addressInBar());
    this.adopt(trail);
    return trail;
  }

  /** Take the browser's current entry for the one that `trail` asks for. */
  adopt(trail) {
    this.#write("replaceState", trail, location.hash);
    this.keep(trail);
  }

  push(trail) {
    this.keep(trail);
    this.#inTurn(() => this.#write("pushState", trail, ""));
  }

  move(distance, trail) {
    this.keep(trail);
    this.#inTurn(async () => {
      await new Promise((resolve) => {
        this.#onArrival = resolve;
        setTimeout(resolve, PATIENCE_MS);
        history.go(distance);
      });
      this.#onArrival = null;
      this.#write("replaceState", trail, location.hash);
    });
  }

  keep(trail) {
    sessionStorage.setItem(`skviz-trail-${this.#name}`, JSON.stringify(trail));
  }

  #write(method, trail, fragment) {
    const { id, address } = asked(trail);
    const url = `${location.pathname}${address && `?${address}`}${fragment}`;
    history[method]({ name: this.#name, id }, "", url);
  }

  #inTurn(change) {
    this.#waiting += 1;
    this.#queue = this.#queue.then(change).finally(() => (this.#waiting -= 1));
  }
}
