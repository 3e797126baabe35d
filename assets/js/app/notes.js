// Saving notes on the server, and learning of those that other tabs and servers save.

import { getJson } from "#player/app/http.js";

const POLL_MS = 2000;

export class NoteSync {
  /** `addressOf` gives the address of the run that the player holds. */
  constructor(player, addressOf) {
    Object.assign(this, { player, addressOf });
    setInterval(() => this.#isReachable && this.#check(), POLL_MS);
    window.addEventListener("focus", () => this.#check());
    document.addEventListener("visibilitychange", () => this.#check());
    player.on("load", () => (this.#isReachable = true));
  }

  /** A server that has gone is not asked again and again. */
  #isReachable = true;

  /** For the run that is open now. Both say whether the change was made just as it was asked for. */
  store() {
    const address = this.addressOf();
    const send = (method) => async (note) => {
      const options = { method, body: JSON.stringify(note), keepalive: true };
      const answer = await getJson("notes", { address }, options);
      this.#take(address, answer);
      return answer.isAsAsked;
    };
    return { put: send("PUT"), remove: send("DELETE") };
  }

  async #check() {
    const address = this.addressOf();
    if (!address || document.hidden) return;
    try {
      if ((await getJson("notes/revision")) !== this.player.page.notesRevision) {
        this.#take(address, await getJson("notes", { address }));
      }
      this.#isReachable = true;
    } catch {
      this.#isReachable = false;
    }
  }

  #take(address, { notes, notesRevision }) {
    const { page } = this.player;
    if (address !== this.addressOf() || notesRevision < page.notesRevision) return;
    const isSame = JSON.stringify(notes) === JSON.stringify(page.notes);
    Object.assign(page, { notes, notesRevision });
    if (!isSame) this.player.emit("notes");
  }
}
