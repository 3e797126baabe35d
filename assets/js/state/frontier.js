// Orders a board's rows at a step, and finds the criterion on which each row lost.

/** A row's key: a number for each criterion, lower being better. */
function keyOf(row, criteria, wanted) {
  if (criteria.every((criterion) => criterion.prefers === "lowest")) return row.order;
  let nextWanted = 0;
  return criteria.map(({ prefers }, part) => {
    const value = row.order[part];
    if (prefers === "lowest") return value;
    const target = wanted[nextWanted++] ?? null;
    if (value === null || target === null) return 0;
    return (value === target) === (prefers === "same") ? 0 : 1;
  });
}

function firstDifference(key, other) {
  return key.findIndex((value, part) => value !== other[part]);
}

function isBefore(key, other) {
  const part = firstDifference(key, other);
  return part >= 0 && key[part] < other[part];
}

/** The first `limit` entries in order, without sorting a frontier of thousands. */
function leading(rows, limit, keyFor) {
  const best = [];
  for (const row of rows) {
    const key = keyFor(row);
    let place = best.length;
    while (place > 0 && isBefore(key, best[place - 1].key)) place -= 1;
    if (place === limit) continue;
    best.splice(place, 0, { row, key, lostOn: -1 });
    if (best.length > limit) best.pop();
  }
  return best;
}

/** A board at a step: how many rows it has, the leading ones, and whether the first has won. */
export function standings(board, number, step, limit) {
  const rows = board.index.at(number);
  const entries = leading(rows, limit, (row) => keyOf(row, board.criteria, step.wanted));
  const decided = board.criteria.length > 0 && entries[0]?.row.node === step.node;
  if (decided) {
    for (const entry of entries.slice(1)) entry.lostOn = firstDifference(entry.key, entries[0].key);
  }
  return { board, total: rows.length, entries, decided };
}

/** The phrase that says why an entry lost, or null. */
export function whyLost({ board, entries }, entry) {
  if (entry.lostOn < 0) return null;
  return [board.criteria[entry.lostOn].lost, entries[0].row.node, entry.row.node];
}
