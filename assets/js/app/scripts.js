// Large libraries that the first picture does not need, and which are therefore loaded late.

import { Refusal, withProgress } from "#player/app/http.js";
import { element } from "#player/ui/dom.js";

const loading = new Map();

/** Loads each once or, after a failure, again. `label` and `failure` are for the user. */
export function loadScripts(sources, label, failure) {
  return withProgress(label, () => Promise.all(sources.map((src) => load(src, failure))));
}

function load(src, failure) {
  if (!loading.has(src)) {
    const loaded = new Promise((onload, reject) => {
      const onerror = () => {
        loading.delete(src);
        reject(new Refusal(failure));
      };
      const script = element("script", { src, onload, onerror });
      script.async = false; // so that they run in order
      document.head.append(script);
    });
    loading.set(src, loaded);
  }
  return loading.get(src);
}
