// Calls to the server, which may sit behind a proxy's prefix.

import { language } from "#player/app/language.js";
import { msg } from "#player/state/language.js";
import { tr } from "#player/state/words.js";
import { notify } from "#player/ui/notices.js";
import { setup } from "#player/ui/setup.js";

export const API = new URL(setup.api, location.href);
const QUIET_MS = 400;
const POLL_MS = 250;
const REFUSED = 422;
const FAILURES = {
  gone: msg(
    "The skviz server is not answering. You can still step through this run; for the rest, start skviz again and open the address that it prints.",
  ),
  403: msg("This server wants another token. Open the address that skviz printed when it started."),
  413: msg("That file is larger than the server takes. Open it from the shell instead: skviz PATH"),
};

/** A failure with a message for the user. `missing` has the name and label of each setting that would mend it,
 * for the run or, if `isOfVersus`, for the one that it is compared with. */
export class Refusal extends Error {
  constructor(message, { missing = [], isOfVersus = false } = {}) {
    super(message);
    Object.assign(this, { missing, isOfVersus });
  }
}

export async function call(route, parameters = {}, options = {}) {
  const url = new URL(`${route}?${new URLSearchParams(parameters)}`, API);
  const headers = { ...options.headers, "X-Skviz-Language": language };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Refusal(tr(FAILURES.gone));
  });
  if (response.ok) return response;
  if (response.status === REFUSED) {
    const { message, ...facts } = await response.json();
    throw new Refusal(message, facts);
  }
  const failure = response.status > 500 ? FAILURES.gone : FAILURES[response.status];
  throw new Refusal(
    failure
      ? tr(failure)
      : tr("skviz failed with status {0}. Its terminal says more.", response.status),
  );
}

export async function getJson(route, parameters, options) {
  return (await call(route, parameters, options)).json();
}

export function randomName() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
}

/** Run `work`, saying what the server is doing if it takes long. `work` gets a function that makes
 * the options for each of its calls. */
export async function withProgress(label, work) {
  const jobs = [];
  let notice = null;
  let timer = setTimeout(poll, QUIET_MS);

  async function poll() {
    notice ??= notify("progress", `${label}…`);
    const stages = await Promise.all(jobs.map((job) => getJson(`progress/${job}`).catch(() => "")));
    if (!timer) return;
    notice.update(`${stages.find(Boolean) ?? label}…`);
    timer = setTimeout(poll, POLL_MS);
  }

  try {
    return await work((options = {}) => {
      jobs.push(randomName());
      return { ...options, headers: { "X-Skviz-Job": jobs.at(-1) } };
    });
  } finally {
    clearTimeout(timer);
    timer = 0;
    notice?.close();
  }
}

/** Refusals reach the user from wherever they are not caught. */
export function reportRefusals() {
  window.addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    notify("error", event.reason.message);
  });
}
