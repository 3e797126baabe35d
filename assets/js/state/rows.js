// What a scene has many of; skviz/views/scene.py explains the fields. Each reads at once only those
// that the player needs of all its kind.

import { readLate } from "#player/state/columns.js";

export const NO_NODE = -1;

export class Box {
  constructor(columns, place) {
    this.columns = columns;
    this.place = this.index = place;
    this.x = columns.x.at(place);
    this.y = columns.y.at(place);
    this.width = columns.width.at(place);
    this.height = columns.height.at(place);
    this.far = columns.far.at(place);
    const host = columns.host.at(place);
    this.shownAs = host === NO_NODE ? place : host;
    this.spans = [];
    this.edges = [];
  }
}
readLate(Box, ["key", "name", "shape", "tone", "label", "foot", "caption", "search", "full_name"]);

export class Edge {
  constructor(columns, place, scene) {
    this.id = `e${place}`;
    this.source = scene.shown(columns.source.at(place));
    this.target = scene.shown(columns.target.at(place));
    this.dotted = columns.dotted.at(place);
    this.spans = [];
  }
}

export class Step {
  constructor(columns, place) {
    this.columns = columns;
    this.place = place;
    this.node = columns.node.at(place);
    this.stops = columns.stops.at(place);
  }
}
readLate(Step, ["phrase", "tag", "wanted", "also", "spotlight"]);

export class Mark {
  constructor(columns, place) {
    this.start = columns.start.at(place);
    this.stop = columns.stop.at(place);
    this.index = columns.index.at(place);
    this.look = columns.look.at(place);
    this.count = columns.count.at(place);
  }
}

export class Band {
  constructor(columns, place) {
    this.columns = columns;
    this.place = place;
    this.start = columns.start.at(place);
    this.stop = columns.stop.at(place);
    this.low = columns.low.at(place);
    this.high = columns.high.at(place);
    this.grows = columns.grows.at(place);
    this.selection = columns.selection.at(place);
    this.failed = columns.failed.at(place);
  }
}
readLate(Band, ["title", "flag", "trigger", "search"]);

export class Row {
  constructor(columns, place, board) {
    this.columns = columns;
    this.place = place;
    this.board = board;
    this.start = columns.start.at(place);
    this.stop = columns.stop.at(place);
    this.node = columns.node.at(place);
    this.look = columns.look.at(place);
  }
}
readLate(Row, ["phrase", "order"]);
