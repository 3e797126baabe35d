// B's half of the canvas: a stage with a player of its own, which only follows A's.

import { Stage } from "#player/canvas/stage.js";
import { Player } from "#player/player.js";
import { anotherCytoscape } from "#player/private/cytoscape.js";
import { byId, element } from "#player/ui/dom.js";

const PAGE = { opening: { step: -1, selection: "" }, tabs: [{ key: "" }], notes: [] };

/** It passes on the links that are clicked on its stage. */
class Follower extends Player {
  follow(link) {
    this.emit("click", link);
  }
}

export class Pane {
  #steps = null;

  constructor(cy) {
    const parts = {
      underlay: element("canvas"),
      graph: element("div", { id: "graph-b" }),
      overlay: element("canvas", { id: "overlay-b" }),
      // These two are never on the page.
      overview: element("canvas"),
      canvas: element("div"),
    };
    parts.stage = element("div", { id: "stage-b" }, parts.underlay, parts.graph, parts.overlay);
    byId("stage").after(parts.stage);
    this.player = new Follower({ details: async () => null, steps: () => this.#steps() });
    this.stage = new Stage(this.player, anotherCytoscape(cy, parts.graph), (name) => parts[name]);
  }

  /** `steps` fetches the rest of a long run. */
  load(scene, steps) {
    this.#steps = steps;
    this.player.load(scene, PAGE, {});
  }
}
