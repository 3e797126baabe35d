// Phrases as pieces of text and links. The twin of skviz/text/phrases.py, which lists the rules.

import { translate } from "#player/state/language.js";

const PLACEHOLDER = /\{(\d+)(?::([^{}]+))?\}/g;
const CELL_BREAK = / ?\| ?/;
const LISTED_NODES = 4;
const UNITS = [
  ["GB", 1e9],
  ["MB", 1e6],
  ["kB", 1e3],
];

export const thousands = new Intl.NumberFormat("en").format;

function formatBytes(amount) {
  for (const [unit, size] of UNITS) {
    if (amount >= size) {
      const tenths = Math.floor((amount * 10 + size / 2) / size);
      return `${thousands(Math.floor(tenths / 10))}.${tenths % 10} ${unit}`;
    }
  }
  return `${amount} B`;
}

export function plain(pieces) {
  return pieces.map((part) => part.text).join("");
}

function piece(text, role = "text", target = null) {
  return { text: String(text), role, target };
}

export class Words {
  constructor(table, nodeName, fullName = () => "") {
    this.table = table;
    this.nodeName = nodeName;
    this.fullName = fullName;
  }

  text(phrase) {
    return plain(this.pieces(phrase));
  }

  pieces(phrase) {
    return Array.isArray(phrase) ? this.fill(this.table[phrase[0]], phrase) : [piece(phrase)];
  }

  /** The template is split before it is filled, so that a name cannot start a new cell. */
  cells(phrase) {
    if (!Array.isArray(phrase)) return [this.pieces(phrase)];
    return this.table[phrase[0]].split(CELL_BREAK).map((cell) => this.fill(cell, phrase));
  }

  /** `phrase` has the arguments from its second place on. */
  fill(template, phrase) {
    const pieces = [];
    let position = 0;
    for (const match of template.matchAll(PLACEHOLDER)) {
      pieces.push(piece(template.slice(position, match.index)));
      pieces.push(...this.#argument(phrase[Number(match[1]) + 1], match[2] ?? ""));
      position = match.index + match[0].length;
    }
    pieces.push(piece(template.slice(position)));
    return pieces;
  }

  #argument(value, style) {
    switch (style) {
      case "":
        return this.pieces(value);
      case "count":
        return [piece(thousands(value))];
      case "bytes":
        return [piece(formatBytes(value))];
      case "code":
        return [piece(value, "code")];
      case "node":
        return [{ ...piece(this.nodeName(value), "node", value), hint: this.fullName(value) }];
      case "nodes": {
        const listed = this.#joined(value.slice(0, LISTED_NODES), "node", ", ");
        const others = value.length - LISTED_NODES;
        return others > 0 ? [...listed, piece(` +${thousands(others)}`)] : listed;
      }
      case "step":
        return [piece(value, "step", value)];
      case "link":
        return [piece(this.text(value[1]), "select", value[0])];
      case "sentences":
        return this.#joined(value, "", " ");
      default: {
        const [one, several] = style.split("/");
        return [piece(`${thousands(value)} ${value === 1 ? one : several}`)];
      }
    }
  }

  #joined(values, style, separator) {
    return values.flatMap((value) => [piece(separator), ...this.#argument(value, style)]).slice(1);
  }
}

const WITHOUT_GRAPH = new Words({}, String);

/** The message in the page's language, with its placeholders filled in. */
export function tr(message, ...values) {
  return plain(WITHOUT_GRAPH.fill(translate(message), [message, ...values]));
}
