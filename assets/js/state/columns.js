// A scene as skviz/views/columns.py sends it: its long lists are columns, parsed on demand.

const NEWLINE = 10;
const decoder = new TextDecoder();

function parse(line) {
  return JSON.parse(decoder.decode(line));
}

/** The scene's data, with `lines` for its tables. */
export function unpack(bytes) {
  const lines = [];
  for (let start = 0; start < bytes.length; start += lines.at(-1).length + 1) {
    const end = bytes.indexOf(NEWLINE, start);
    lines.push(bytes.subarray(start, end < 0 ? bytes.length : end));
  }
  return { ...parse(lines[0]), lines };
}

class Column {
  #size;
  #parsed = [];

  constructor(blocks, size) {
    this.blocks = blocks;
    this.#size = size;
  }

  at(place) {
    const number = Math.floor(place / this.#size);
    this.#parsed[number] ??= parse(this.blocks[number]);
    return this.#parsed[number][place - number * this.#size];
  }
}

export class Table {
  /** `held` has the blocks that `table` leaves out. */
  constructor(table, lines, held = null) {
    this.count = table.count;
    this.columns = {};
    for (const [field, numbers] of Object.entries(table.columns)) {
      const blocks = numbers.map((line, block) => lines[line] ?? held.columns[field].blocks[block]);
      this.columns[field] = new Column(blocks, table.block_rows);
    }
  }

  /** An object of that class for each row. `extra` goes to its constructor. */
  read(Kind, extra) {
    const rows = [];
    for (let place = 0; place < this.count; place += 1) {
      rows.push(new Kind(this.columns, place, extra));
    }
    return rows;
  }
}

/** Let objects that have `columns` and `place` look these fields up when they are asked for. */
export function readLate(Kind, fields) {
  for (const field of fields) {
    Object.defineProperty(Kind.prototype, field, {
      get() {
        return this.columns[field].at(this.place);
      },
    });
  }
}
