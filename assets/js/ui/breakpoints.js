// The transport's menu of breakpoints.

import { codesOf, hitTest, parseBreakpoint } from "#player/state/breakpoints.js";
import { msg } from "#player/state/language.js";
import { NO_NODE } from "#player/state/scene.js";
import { tr } from "#player/state/words.js";
import { commandButton, element, fill, kicker } from "#player/ui/dom.js";
import { notify } from "#player/ui/notices.js";

const KINDS = { node: msg("node"), name: msg("name"), code: msg("code") };

function labelOf(scene, { kind, value }) {
  const node = kind === "node" ? scene.nodeOf(`node:${value}`) : NO_NODE;
  return node === NO_NODE ? value : scene.boxes[node].name;
}

function breakpointRow(player, breakpoint) {
  const { scene } = player;
  const { kind } = breakpoint;
  const label = labelOf(scene, breakpoint);
  const hits = scene.steps.filter(hitTest(scene, [breakpoint])).length;
  const remove = {
    onclick: () => player.toggleBreakpoint(breakpoint),
    "aria-label": tr("Remove {0}", label),
  };
  return element(
    "li",
    {},
    element("span", { title: label }, label),
    element(
      `small.${hits ? "muted" : "problem"}`,
      {},
      tr("{0} · {1:step/steps}", tr(KINDS[kind]), hits),
    ),
    element("button.dismiss", remove, "✕"),
  );
}

export function breakpointMenu(player) {
  const summary = element("summary", { title: tr("Breakpoints") });
  const list = element("ul.breakpoints");
  const codes = element("datalist", { id: "codes" });
  const input = element("input", {
    list: "codes",
    placeholder: tr("A node, a name like Mat*, or a reason"),
    "aria-label": tr("New breakpoint"),
  });
  const add = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    input.value = "";
    player.withSteps(() => {
      const breakpoint = typed && parseBreakpoint(player.scene, typed);
      if (breakpoint && !player.hasBreakpoint(breakpoint)) player.toggleBreakpoint(breakpoint);
    });
  };
  const form = element(
    "form.buttons",
    { onsubmit: add },
    input,
    codes,
    element("button.button", {}, tr("Add")),
  );
  const moves = element(
    "div.buttons",
    {},
    commandButton("reverseContinue", tr("Reverse continue (,)"), tr("◂ Reverse continue")),
    commandButton("continue", tr("Continue (.)"), tr("Continue ▸")),
  );
  const popover = element("div.popover", {}, kicker(tr("Breakpoints")), list, form, moves);
  const menu = element(
    "details.menu.upwards",
    { id: "breakpoints", ontoggle: () => show() },
    summary,
    popover,
  );

  function show() {
    const count = player.breakpoints.length;
    fill(
      summary,
      element(`span.${count ? "problem" : "muted"}`, {}, count ? "● " : "○ "),
      count ? tr("Breakpoints {0}", count) : tr("Breakpoints"),
    );
    if (!menu.open || !player.scene.isWhole) return;
    fill(
      list,
      player.breakpoints.map((breakpoint) => breakpointRow(player, breakpoint)),
    );
    fill(
      codes,
      codesOf(player.scene).map((value) => element("option", { value })),
    );
  }

  player.on("load whole breakpoints", show);
  let stop = null;
  player.on("step", () => stop?.close());
  player.on("hit", (fired) => {
    const labels = fired.map((breakpoint) => labelOf(player.scene, breakpoint));
    stop = notify("brief", tr("Stopped at the breakpoint {0}.", labels.join(", ")));
  });
  return menu;
}
