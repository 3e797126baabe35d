// The language that the page speaks. skviz/text/__init__.py has the rules for messages.

let catalogue = new Map();

/** `translations` maps English messages to another language. It is empty for English. */
export function speak(translations) {
  catalogue = new Map(Object.entries(translations));
}

/** Mark a message that is translated later, by `tr`. */
export function msg(message) {
  return message;
}

export function translate(message) {
  return catalogue.get(message) ?? message;
}
