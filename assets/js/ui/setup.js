// What the document says about itself, before any run is loaded: see skviz/views/document.py.

import { speak } from "#player/state/language.js";
import { byId } from "#player/ui/dom.js";

export const setup = JSON.parse(byId("setup").textContent);

speak(setup.catalogue);
