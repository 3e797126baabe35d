// Large libraries that only some tabs need, and which are therefore loaded late.

import { element } from "../ui/dom.js";
import { Refusal, withProgress } from "./http.js";

const loading = new Map();

/** Loads it once or, after a failure, again. `what` names the things that need it. */
export function loadScript(src, what) {
  if (!loading.has(src)) {
    const loaded = new Promise((onload, reject) => {
      const onerror = () => {
        loading.delete(src);
        reject(new Refusal(`Loading ${what} failed. Is the skviz server still running?`));
      };
      document.head.append(element("script", { src, onload, onerror }));
    });
    loading.set(
      src,
      withProgress(`Loading ${what}`, () => loaded),
    );
  }
  return loading.get(src);
}
