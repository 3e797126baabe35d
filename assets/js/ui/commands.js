// Everything that a key or a button can do to a run. `keys` are KeyboardEvent.key, letters in upper
// case when Shift is held. `help` is text, or a function of the scene's names for things.

import { snapshot } from "#player/canvas/snapshot.js";
import { NO_NODE, STOP } from "#player/state/scene.js";
import { seekPhase, seekStop } from "#player/state/seek.js";
import { tr } from "#player/state/words.js";
import { byId, download } from "#player/ui/dom.js";
import { currentTarget, writeOn, toggleBookmark } from "#player/ui/notes.js";
import { notify } from "#player/ui/notices.js";

const ZOOM_STEP = 1.5;
const PAN_SHARE = 0.25;

/** The same commands, each run by `around`, which is given its own function. */
function wrapped(commands, around) {
  const entries = Object.entries(commands).map(([name, command]) => [
    name,
    { ...command, run: () => around(command.run) },
  ]);
  return Object.fromEntries(entries);
}

function stepping(player) {
  const toStop = (direction, stop) => () => {
    const found = seekStop(player.scene, player.step, direction, stop);
    const name = stop === STOP.choice ? tr("real choice") : player.scene.names.break;
    if (found !== null) player.goTo(found);
    else if (direction > 0) notify("brief", tr("There is no later {0}.", name));
    else notify("brief", tr("There is no earlier {0}.", name));
  };
  const toPhase = (direction) => () => player.goTo(seekPhase(player.scene, player.step, direction));
  const moves = {
    back: { keys: ["ArrowLeft"], help: tr("one step back"), run: () => player.stepBy(-1) },
    forward: { keys: ["ArrowRight"], help: tr("one step forwards"), run: () => player.stepBy(1) },
    first: { keys: ["Home"], help: tr("the first step"), run: () => player.goTo(0) },
    last: { keys: ["End"], help: tr("the result"), run: () => player.goTo(-1) },
    nextChoice: { keys: ["c"], help: tr("the next real choice"), run: toStop(1, STOP.choice) },
    previousChoice: {
      keys: ["C"],
      help: tr("the previous real choice"),
      run: toStop(-1, STOP.choice),
    },
    nextBreak: {
      keys: ["]"],
      help: (names) => tr("the next {0}", names.break),
      run: toStop(1, STOP.break),
    },
    previousBreak: {
      keys: ["["],
      help: (names) => tr("the previous {0}", names.break),
      run: toStop(-1, STOP.break),
    },
    nextPhase: {
      keys: ["n", "N"],
      help: (names) => tr("the next {0}", names.phase),
      run: toPhase(1),
    },
    previousPhase: {
      keys: ["b", "B"],
      help: (names) => tr("the previous {0}", names.phase),
      run: toPhase(-1),
    },
    continue: { keys: ["."], help: tr("continue to a breakpoint"), run: () => player.continue(1) },
    reverseContinue: { keys: [","], help: tr("reverse continue"), run: () => player.continue(-1) },
  };
  const pausing = wrapped(moves, (move) => {
    player.pause();
    move();
  });
  const play = {
    keys: [" "],
    help: tr("play or pause"),
    run: () => (player.isPlaying ? player.pause() : player.play()),
  };
  return { ...pausing, play };
}

function looking(stage, dock) {
  const zoom = (factor) => () => stage.move((camera) => camera.zoomBy(factor));
  const pan = (across, down) => () => {
    stage.move((camera) =>
      camera.panBy(across * PAN_SHARE * camera.size.width, down * PAN_SHARE * camera.size.height),
    );
  };
  const nextTab = (direction) => () => {
    const keys = dock.tabs.map((tab) => tab.key);
    dock.player.openTab(keys.at((keys.indexOf(dock.player.tab) + direction) % keys.length));
  };
  return {
    zoomIn: { keys: ["w", "W"], help: tr("zoom in (or Ctrl and the wheel)"), run: zoom(ZOOM_STEP) },
    zoomOut: { keys: ["s", "S"], help: tr("zoom out"), run: zoom(1 / ZOOM_STEP) },
    panLeft: { keys: ["a", "A"], help: tr("pan left (or drag)"), run: pan(-1, 0) },
    panRight: { keys: ["d", "D"], help: tr("pan right"), run: pan(1, 0) },
    panUp: { keys: ["ArrowUp"], help: tr("pan up"), run: pan(0, -1) },
    panDown: { keys: ["ArrowDown"], help: tr("pan down"), run: pan(0, 1) },
    fit: {
      keys: ["f", "F"],
      help: tr("fit the whole model"),
      run: () => stage.move((camera) => camera.fit()),
    },
    dock: { keys: ["q", "Q"], help: tr("fold or unfold the dock"), run: () => dock.toggle() },
    nextTab: { keys: ["e"], help: tr("the dock's next tab"), run: nextTab(1) },
    previousTab: { keys: ["E"], help: tr("the dock's previous tab"), run: nextTab(-1) },
    savePicture: {
      run: async () => download(await snapshot(stage), `skviz-step-${stage.player.step}.png`),
    },
  };
}

function marking(player, stage) {
  const subject = () =>
    player.selectedNode === NO_NODE ? player.frame.step.node : player.selectedNode;
  const selectAlong = (direction) => () => {
    const { geometry, projection } = stage.camera;
    const from = subject() === NO_NODE ? projection.boxes[0] : player.scene.shown(subject());
    const place = geometry.boxes.indexOf(from) + (player.selectedNode === NO_NODE ? 0 : direction);
    const box = geometry.boxes[Math.max(0, place)];
    if (box) player.follow({ node: box.index });
  };
  const toggleBreakpoint = () => {
    if (subject() !== NO_NODE) {
      player.toggleBreakpoint({ kind: "node", value: player.scene.boxes[subject()].key });
    }
  };
  const noting = {
    bookmark: {
      keys: ["m"],
      help: tr("bookmark the step or the node"),
      run: () => toggleBookmark(player, currentTarget(player)),
    },
    note: {
      keys: ["M"],
      help: tr("write a note on it"),
      run: () => writeOn(player, currentTarget(player)),
    },
  };
  return {
    nextNode: {
      keys: ["j", "J"],
      help: tr("select the step's node, then the next"),
      run: selectAlong(1),
    },
    previousNode: { keys: ["k", "K"], help: tr("select the previous node"), run: selectAlong(-1) },
    breakpoint: { keys: ["x", "X"], help: tr("break on that node"), run: toggleBreakpoint },
    ...(player.backend.isLive ? noting : {}),
  };
}

/** In the groups in which the help lists them. */
export function runCommands(player, stage, dock) {
  // Keys that come while a long run's steps are loading take effect afterwards, in their order.
  const afterSteps = (commands) => wrapped(commands, (run) => player.withSteps(run));
  const search = {
    keys: ["/"],
    help: tr("search"),
    run: () => byId("search").querySelector("input").select(),
  };
  return [
    { title: tr("Step"), commands: afterSteps(stepping(player)) },
    { title: tr("Look"), commands: looking(stage, dock) },
    { title: tr("Select"), commands: { search, ...afterSteps(marking(player, stage)) } },
  ];
}
