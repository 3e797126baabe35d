// The search box, and its list of results.

import { Search } from "#player/state/search.js";
import { tr } from "#player/state/words.js";
import { byId, element, fill } from "#player/ui/dom.js";

const LISTED = 50;

export function mountSearch(player) {
  const results = element("div.popover", { role: "listbox", id: "search-results", hidden: "" });
  const input = element("input", {
    type: "search",
    placeholder: tr("Find a name, id or reason"),
    "aria-label": tr("Search"),
    "aria-controls": "search-results",
    oninput: () => player.withSteps(find),
    onfocus: () => player.withSteps(find),
    onkeydown: (event) => player.withSteps(() => move(event)),
    onblur: () => (results.hidden = true),
  });
  fill(byId("search"), input, element("kbd", {}, "/"), results);
  let search = null;
  let found = [];
  let active = 0;

  function find() {
    // Indexed on first use, so that opening a large run does not wait for it.
    if (search?.scene !== player.scene) search = new Search(player.scene);
    found = search.find(input.value);
    active = 0;
    show();
  }

  function show() {
    const rows = found.slice(0, LISTED).map((match, place) => {
      const attributes = {
        role: "option",
        "aria-selected": String(place === active),
        onpointerdown: () => go(match),
      };
      return element("div.item", attributes, match.label, element("small", {}, match.detail));
    });
    const summary =
      found.length > LISTED ? tr("The first {0} of {1:count}", LISTED, found.length) : "";
    fill(
      results,
      rows,
      (summary || !rows.length) &&
        element("div.item.muted", {}, summary || search.lack(input.value)),
    );
    results.hidden = !input.value.trim() || document.activeElement !== input;
    rows[active]?.scrollIntoView({ block: "nearest" });
  }

  function move(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = Math.min(found.length, LISTED);
    if (event.key === "Enter" && count) go(found[active]);
    if (!direction || !count) return;
    event.preventDefault();
    active = (active + direction + count) % count;
    show();
  }

  function go(match) {
    input.blur();
    player.follow(search.linkOf(match, player.step));
  }
}
