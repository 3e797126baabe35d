// Some dumps lack a setting that must not be guessed, so the user is asked for it.

import { dialog, element } from "../ui/dom.js";

function field(name) {
  const label = name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const input = element("input", { name, required: "", type: "number", min: 0 });
  return element("label.field", {}, element("span", {}, label), input);
}

export function askFor(names, onAnswer) {
  const submit = ({ target }) => {
    box.close();
    onAnswer(Object.fromEntries(new FormData(target)));
  };
  const form = element(
    "form",
    { onsubmit: submit, "data-testid": "missing-settings" },
    element("h2", {}, "The dump does not record these"),
    element("p.muted", {}, "The result depends on them, so skviz does not guess."),
    names.map(field),
    element("div.buttons", {}, element("button.button.primary", {}, "Open")),
  );
  const box = dialog("missing", form);
}
