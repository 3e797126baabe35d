// The long lists of a scene travel as arrays. The scene names their fields, once for each kind.

/** A function that makes an object of a row. `blank` has the fields that the player adds. */
export function rowReader(fields, blank = {}) {
  // Copies of one template share their layout in memory, which makes a large scene load faster.
  const template = { ...Object.fromEntries(fields.map((field) => [field, null])), ...blank };
  return (row) => {
    const made = { ...template };
    for (let place = 0; place < fields.length; place += 1) made[fields[place]] = row[place];
    return made;
  };
}
