// Offering the dumps that appear in a served folder while the app is open.

import { getJson } from "#player/app/http.js";
import { dumpOf } from "#player/state/address.js";
import { showPanel } from "#player/ui/dom.js";
import { notify } from "#player/ui/notices.js";

const POLL_MS = 1500;

/** `runs.address` is the run on show, if any. It stops once the server has nothing to watch, or is gone. */
export function offerArrivals(runs) {
  let seen = -1;
  let notice = null;

  async function poll() {
    if (!document.hidden) {
      const dump = dumpOf(runs.address ?? "") ?? "";
      const news = await getJson("arrivals", { seen, dump }).catch(() => null);
      if (!news) return;
      seen = news.count;
      if (news.html) show(news.html);
    }
    setTimeout(poll, POLL_MS);
  }

  function show(html) {
    notice?.close();
    notice = notify("info");
    showPanel(notice.body, html);
    // Later, so that the page still sees the link that was clicked.
    const { close } = notice;
    notice.body.addEventListener("click", ({ target }) => target.closest("a") && setTimeout(close));
  }

  poll();
}
