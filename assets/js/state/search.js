// Finds nodes, groups, lanes and the compiler's codes by what the user types.

import { codesOf } from "#player/state/breakpoints.js";
import { seek } from "#player/state/seek.js";
import { plain, tr } from "#player/state/words.js";

/** What comes along when a name is copied from a file or from the screen. */
const WRAPPING = /["'`“”≈]|[,;.]$/g;
/** As in `scope id: 3427`, or `scopeId=3427`. */
const LABELLED = /^([a-z][a-z_ ]*?)\s*[:= ]\s*([^\s:=]+)$/;

function candidates(scene) {
  const bands = scene.finalBands.map((band) => {
    const [name, detail = []] = scene.words.cells(band.title);
    const label = `${plain(name)} ${plain(detail)}`;
    return { key: plain(name), label, detail: band.search, link: { select: band.selection } };
  });
  const lanes = scene.lanes.flatMap((lane) => {
    const first = scene.boxes.find((box) => box.y === lane.y);
    return first
      ? [{ key: "", label: lane.label, detail: lane.search, link: { node: first.index } }]
      : [];
  });
  const nodes = scene.boxes.map((box) => {
    return {
      key: box.key,
      label: box.name,
      detail: [box.full_name, box.search].filter(Boolean).join(" "),
      link: { node: box.index },
    };
  });
  const codes = codesOf(scene).map((code) => ({
    key: code,
    label: code,
    detail: tr("next step with this code"),
    code,
  }));
  const others = scene.findable.map(({ label, search, link }) => {
    return { key: label, label, detail: search, link };
  });
  return [...codes, ...lanes, ...nodes, ...bands, ...others].map((found) => {
    const text = found.code ?? `${found.label} ${found.detail}`;
    return { ...found, key: found.key.toLowerCase(), text: text.toLowerCase() };
  });
}

function hasWord(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

function partsOf(typed) {
  const query = typed.trim().toLowerCase();
  const bare = query.replace(WRAPPING, "").trim();
  const [, label, value] = LABELLED.exec(bare) ?? [];
  return { query, bare, label, value };
}

export class Search {
  constructor(scene) {
    this.scene = scene;
    this.candidates = candidates(scene);
  }

  /** What the text stands for, as typed or else as pasted from a file. */
  find(typed) {
    const { query, bare, label, value } = partsOf(typed);
    if (this.#idLabel(label)) return this.#labelled(label, value);
    const ways = [
      () => (label ? this.#labelled(label, value) : []),
      () => this.#containing(query),
      () => this.#containing(bare),
      () => (label && /[:=]/.test(bare) ? this.#containing(value) : []),
    ];
    for (const way of ways) {
      const found = way();
      if (found.length) return found;
    }
    return [];
  }

  /** What to say when `find` gives nothing. */
  lack(typed) {
    const { label, value } = partsOf(typed);
    const id = this.#idLabel(label);
    return id ? tr("Nothing in this run has the {0} {1}", id, value) : tr("Nothing found");
  }

  #idLabel(label) {
    return this.scene.idLabels.find((id) => id.toLowerCase() === label?.replace(/[_ ]/g, ""));
  }

  /** Whatever has this value behind this label, however the label's words are joined. */
  #labelled(label, value) {
    const letters = [...label.replace(/[_ ]/g, "")].join("[_ ]?");
    const escaped = value.replace(/\W/g, "\\$&");
    const pattern = new RegExp(`\\b${letters}[:= ]+${escaped}(?!\\w)`);
    return this.candidates.filter((found) => pattern.test(found.text));
  }

  /** Everything that has all the words, an exact id or name first. */
  #containing(query) {
    if (!query) return [];
    const key = query.replace(/^#/, "");
    const parts = query.split(/\s+/);
    const [exact, whole, phrase, others] = [[], [], [], []];
    for (const found of this.candidates) {
      if (found.key === key) exact.push(found);
      else if (found.text.includes(query)) {
        (hasWord(found.text, query) ? whole : phrase).push(found);
      } else if (parts.every((part) => found.text.includes(part))) others.push(found);
    }
    return [...exact, ...whole, ...phrase, ...others];
  }

  /** A code leads to its next step, or round to its first. */
  linkOf(found, from) {
    if (found.link) return found.link;
    const hasCode = (step) => step.tag.split(" ").includes(found.code);
    return { step: seek(this.scene, from, 1, hasCode) ?? seek(this.scene, -1, 1, hasCode) };
  }
}
