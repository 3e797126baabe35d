// Everything that holds at one step. It follows from the step's number alone.

import { standings, whyLost } from "#player/state/frontier.js";
import { NO_NODE } from "#player/state/scene.js";
import { holds } from "#player/state/spans.js";
import { plain } from "#player/state/words.js";

const LISTED_ROWS = 200;
const RANKED_ROWS = 9;

export function looksAt(spans, number) {
  return spans.filter((span) => span.look && holds(span, number)).map((span) => span.look);
}

export class Frame {
  constructor(scene, number) {
    this.scene = scene;
    this.number = number;
    this.step = scene.steps[number];
    this.focus = this.step.node === NO_NODE ? null : scene.shown(this.step.node);
    this.bands = scene.bandIndex.at(number);
    this.boards = scene.boards.map((board) => standings(board, number, this.step, RANKED_ROWS));
  }

  /** A board with many more of its rows than `boards` has. */
  inFull(board) {
    return standings(board, this.number, this.step, LISTED_ROWS);
  }

  looksOf(box) {
    const looks = looksAt(box.spans, this.number);
    if (box === this.focus) looks.push("now");
    if (looks.every((look) => look === "problem")) looks.push("ahead");
    return looks;
  }

  /** For the contenders of a real choice: their rank, and in brief why they lost. */
  ranks() {
    const ranks = new Map();
    for (const result of this.boards.filter(({ decided, total }) => decided && total > 1)) {
      result.entries.forEach((entry, place) => {
        const why = whyLost(result, entry);
        const brief = why ? plain(this.scene.words.cells(why)[0]) : "";
        ranks.set(this.scene.boxes[entry.row.node], { rank: place + 1, brief });
      });
    }
    return ranks;
  }

  /** What a board has to say at this node, in the cell after its last column. */
  noteOf(box) {
    for (const span of box.spans) {
      if (!span.board || !holds(span, this.number)) continue;
      const note = this.scene.words.cells(span.phrase)[span.board.columns.length];
      if (note) return plain(note);
    }
    return "";
  }

  /** One past the last of a band's members, of which a growing band gains one with each step. */
  endOf(band) {
    return band.grows ? Math.min(band.high, band.low + this.number - band.start) : band.high;
  }
}
