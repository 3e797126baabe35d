// Some dumps lack a setting that must not be guessed, so the user is asked for it.

import { tr } from "#player/state/words.js";
import { dialog, element } from "#player/ui/dom.js";

function field({ name, label }) {
  const input = element("input", { name, required: "", type: "number", min: 0 });
  return element("label.field", {}, element("span", {}, label), input);
}

export function askFor({ missing, isOfVersus }, onAnswer) {
  const submit = ({ target }) => {
    box.close();
    onAnswer(Object.fromEntries(new FormData(target)));
  };
  const form = element(
    "form",
    { onsubmit: submit, "data-testid": "missing-settings" },
    element(
      "h2",
      {},
      isOfVersus
        ? tr("The other dump does not record these")
        : tr("The dump does not record these"),
    ),
    element("p.muted", {}, tr("The result depends on them, so skviz does not guess.")),
    missing.map(field),
    element("div.buttons", {}, element("button.button.primary", {}, tr("Open"))),
  );
  const box = dialog("missing", form);
}
