// Which run is meant, as the query of the address: the dump's id, and the settings.

export function dumpOf(address) {
  return new URLSearchParams(address).get("dump");
}

/** A change is a value, a list of them, or null to remove the setting. */
export function withSettings(address, changes) {
  const parts = new URLSearchParams(address);
  for (const [name, value] of Object.entries(changes)) {
    parts.delete(name);
    for (const item of [value ?? []].flat()) parts.append(name, item);
  }
  return parts.toString();
}

/** Changes that were made to the run on show, carried over to one that is still loading.
 * A list, such as the edits, keeps what the earlier change added to it or took from it. */
export function rebased(changes, shown, loading) {
  const carried = Object.entries(changes).map(([name, value]) => {
    if (!Array.isArray(value)) return [name, value];
    const [before, earlier] = [shown, loading].map((address) =>
      new URLSearchParams(address).getAll(name),
    );
    const kept = earlier.filter((item) => value.includes(item) || !before.includes(item));
    return [
      name,
      [...kept, ...value.filter((item) => !before.includes(item) && !kept.includes(item))],
    ];
  });
  return withSettings(loading, Object.fromEntries(carried));
}
