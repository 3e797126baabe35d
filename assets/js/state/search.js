// Finds nodes, groups, lanes and the compiler's codes by what the user types.

import { codesOf } from "#player/state/breakpoints.js";
import { seek } from "#player/state/seek.js";
import { plain, tr } from "#player/state/words.js";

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
    return { key: box.key, label: box.name, detail: box.search, link: { node: box.index } };
  });
  const codes = codesOf(scene).map((code) => ({
    key: code,
    label: code,
    detail: tr("next step with this code"),
    code,
  }));
  return [...codes, ...lanes, ...nodes, ...bands].map((found) => {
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

export class Search {
  constructor(scene) {
    this.scene = scene;
    this.candidates = candidates(scene);
  }

  /** Everything that has all the typed words, an exact id or name first. */
  find(typed) {
    const query = typed.trim().toLowerCase();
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
