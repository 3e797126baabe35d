// Large libraries that only some tabs need, and which are therefore loaded late.

import { Refusal, withProgress } from "#player/app/http.js";
import { element } from "#player/ui/dom.js";

const loading = new Map();

/** Loads it once or, after a failure, again. `label` and `failure` are for the user. */
export function loadScript(src, label, failure) {
  if (!loading.has(src)) {
    const loaded = new Promise((onload, reject) => {
      const onerror = () => {
        loading.delete(src);
        reject(new Refusal(failure));
      };
      document.head.append(element("script", { src, onload, onerror }));
    });
    loading.set(
      src,
      withProgress(label, () => loaded),
    );
  }
  return loading.get(src);
}
