// The long lists of a scene, as skviz/views/columns.py sends them.

class Column {
  #size;
  #parsed = [];

  constructor(blocks, size) {
    this.blocks = blocks;
    this.#size = size;
  }

  at(place) {
    const number = Math.floor(place / this.#size);
    this.#parsed[number] ??= JSON.parse(this.blocks[number]);
    return this.#parsed[number][place - number * this.#size];
  }
}

export class Table {
  /** `held` has the blocks that `data` leaves out. */
  constructor(data, held = null) {
    this.count = data.count;
    this.columns = {};
    for (const [field, sent] of Object.entries(data.columns)) {
      const blocks = sent.map((block, number) => block ?? held.columns[field].blocks[number]);
      this.columns[field] = new Column(blocks, data.block_rows);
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
