// Messages that float over the page, and leave what is open as it is.

import { msg } from "#player/state/language.js";
import { tr } from "#player/state/words.js";
import { byId, element, fill, trElements } from "#player/ui/dom.js";

const BRIEF_MS = 3500;

/** Kinds: `error` and `info` stay until dismissed; `brief` fades; `progress` is closed by its owner. */
export function notify(kind, ...children) {
  const body = element("div", {}, children);
  const close = () => notice.remove();
  const isLasting = kind === "error" || kind === "info";
  const dismiss =
    isLasting && element("button.dismiss", { onclick: close, "aria-label": tr("Dismiss") }, "✕");
  const notice = element(
    `div.notice.${kind}`,
    { role: kind === "error" && "alert", "data-testid": kind },
    body,
    dismiss,
  );
  if (kind === "error") dismissNotices("error");
  byId("notices").append(notice);
  const update = (text) => fill(body, text);
  if (kind === "brief") setTimeout(close, BRIEF_MS);
  return { body, close, update };
}

/** Whether there was any to dismiss. */
export function dismissNotices(...kinds) {
  const found = kinds.flatMap((kind) => [...byId("notices").querySelectorAll(`.${kind}`)]);
  for (const notice of found) notice.remove();
  return found.length > 0;
}

export async function copyText(text) {
  // Browsers offer the clipboard only to localhost and https.
  if (!navigator.clipboard) {
    return notify("info", trElements(msg("Copy this: {0}"), element("code.selectable", {}, text)));
  }
  await navigator.clipboard.writeText(text);
  return notify("brief", tr("Copied."));
}
