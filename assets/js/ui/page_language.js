// The language of an exported page, which holds both: the browser's, until the reader chooses.

import { speak } from "#player/state/language.js";
import { inLanguage } from "#player/state/pairs.js";
import { setup } from "#player/ui/setup.js";

const STORED = "skviz-page-language";

/** Each language's code and name, English first. A page of one language has none. */
const languages = setup.pageLanguages;
const wanted = (localStorage.getItem(STORED) ?? navigator.language).toLowerCase();
const side = Number(languages.findIndex(([code]) => wanted.startsWith(code)) > 0);

if (languages.length > 0) {
  document.documentElement.lang = languages[side][0];
  speak(side ? setup.catalogue : {});
}

export const otherLanguageName = languages[1 - side]?.[1];

/** Each text of the page's data goes through here. */
export function inPageLanguage(text) {
  return inLanguage(text, side);
}

/** The page starts again, at the place that its address holds. */
export function switchLanguage() {
  localStorage.setItem(STORED, languages[1 - side][0]);
  location.reload();
}
