// An address is the query that says what to show. With `dump`, it is a run: the dump's id, the
// settings, and perhaps `versus`, the address of another run. Without, it is the start screen.

export function partOf(address, name) {
  return new URLSearchParams(address).get(name);
}

export function dumpOf(address) {
  return partOf(address, "dump");
}

/** A change is a value, a list of them, or null to remove the setting. The result is spelled in
 * one way only, so that equal runs have equal addresses. */
export function withSettings(address, changes = {}) {
  const parts = new URLSearchParams(address);
  for (const [name, value] of Object.entries(changes)) {
    parts.delete(name);
    for (const item of [value ?? []].flat()) parts.append(name, item);
  }
  parts.sort();
  const dump = parts.get("dump");
  parts.delete("dump");
  return new URLSearchParams([...(dump === null ? [] : [["dump", dump]]), ...parts]).toString();
}

/** Where a link leads from `address`. skviz/views/base.py lists its parts. */
export function addressAfter(address, { open, settings, set, add = {} }) {
  let target = open ?? address;
  if (settings !== undefined) {
    target = withSettings(settings, { dump: dumpOf(target), versus: partOf(target, "versus") });
  }
  const parts = new URLSearchParams(withSettings(target, set));
  for (const [name, items] of Object.entries(add)) {
    for (const item of items) parts.append(name, item);
  }
  return withSettings(parts);
}

/** With settings that its dump, or that of its other side, lacks. */
export function completed(address, settings, isForVersus) {
  if (!isForVersus) return withSettings(address, settings);
  return withSettings(address, { versus: withSettings(partOf(address, "versus"), settings) });
}
