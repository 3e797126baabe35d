// What the user has asked for, and what they asked for before: one value, changed by `advance` alone.
//
// A trail is {entries, index, serial}, and an entry is {id, address}. The entry at `index` is the one
// asked for, whether or not it has loaded. Undo, Redo and the browser's Back all move along it.

import { addressAfter, dumpOf, withSettings } from "#player/state/address.js";

export function newTrail(address) {
  return { entries: [{ id: 0, address: withSettings(address) }], index: 0, serial: 1 };
}

export function asked(trail) {
  return trail.entries[trail.index];
}

/**
 * The trail after one action:
 * - `{type: "follow", link, shown}`: a link on the page of the run whose address is `shown`
 * - `{type: "undo"}`, `{type: "redo"}`: to the nearest other run of the same dump, if there is one
 * - `{type: "visit", id}`: to that entry
 * - `{type: "withdraw"}`: the latest entry was refused
 */
export function advance(trail, action) {
  switch (action.type) {
    case "follow":
      return extended(trail, addressAfter(baseFor(trail, action.shown), action.link));
    case "undo":
      return movedTo(trail, nearestOtherRun(trail, -1));
    case "redo":
      return movedTo(trail, nearestOtherRun(trail, 1));
    case "visit":
      return movedTo(
        trail,
        trail.entries.findIndex(({ id }) => id === action.id),
      );
    case "withdraw":
      if (trail.index === 0) return trail;
      return { ...trail, entries: trail.entries.slice(0, trail.index), index: trail.index - 1 };
  }
}

/** A change builds on those that are still loading, unless they lead away from the dump on show. */
function baseFor(trail, shown) {
  const { address } = asked(trail);
  return dumpOf(address) === dumpOf(shown) ? address : shown;
}

function extended({ entries, index, serial }, address) {
  const kept = entries.slice(0, index + 1);
  return { entries: [...kept, { id: serial, address }], index: index + 1, serial: serial + 1 };
}

function movedTo(trail, index) {
  return index < 0 || index === trail.index ? trail : { ...trail, index };
}

/** Its index, or -1. The start screen, and other places in the same run, are passed over. */
function nearestOtherRun({ entries, index }, direction) {
  const here = entries[index].address;
  for (let place = index + direction; entries[place]; place += direction) {
    const { address } = entries[place];
    if (dumpOf(address) && address !== here) return dumpOf(address) === dumpOf(here) ? place : -1;
  }
  return -1;
}
