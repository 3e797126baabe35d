// Choosing one language from text that has both. skviz/text/bilingual.py writes such text.

const INNERMOST_PAIR = /\ufdd0([^\ufdd0-\ufdd2]*)\ufdd1([^\ufdd0-\ufdd2]*)\ufdd2/g;

/** `side` is 0 for English, and 1 for the other language. */
export function inLanguage(text, side) {
  const chosen = text.replace(INNERMOST_PAIR, `$${side + 1}`);
  return chosen === text ? text : inLanguage(chosen, side);
}
