// The header's switch to the other language. The page reloads, and the address keeps the place.

import { commandButton } from "#player/ui/dom.js";
import { setup } from "#player/ui/setup.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

export const language = document.documentElement.lang;
const [other, otherName] = Object.entries(setup.languages).find(([code]) => code !== language);

export function languageButton() {
  const button = commandButton("switchLanguage", otherName, otherName);
  button.lang = other;
  return button;
}

export function switchLanguage() {
  document.cookie = `${setup.languageCookie}=${other}; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
}
