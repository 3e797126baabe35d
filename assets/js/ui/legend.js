// The legend under the stage, which changes when the view zooms out, and offers the overlays.

import { msg } from "#player/state/language.js";
import { tr } from "#player/state/words.js";
import { byId, element, fill, trElements } from "#player/ui/dom.js";

function entry({ label, look, shape, tone }) {
  const swatch = element(`i.swatch.${shape}.look-${look}`, { style: `--own-tone: var(--${tone})` });
  return element("span", {}, swatch, label);
}

function scaleOf({ above, below }) {
  return [above, below].filter(Boolean).map(([tone, label]) => {
    const swatch = element("i.swatch.scale", { style: `--own-tone: var(--${tone})` });
    return element("span", {}, swatch, label);
  });
}

function overlayChoice(player) {
  const { scene } = player;
  const buttons = [...scene.overlays, null].map((overlay) => {
    const pressed = { "aria-pressed": String(overlay === scene.overlay) };
    const button = element("button", pressed, overlay?.title ?? tr("none"));
    button.addEventListener("click", () => {
      scene.overlay = overlay;
      player.emit("overlay");
    });
    return button;
  });
  return element("span.overlays", { "data-testid": "overlays" }, tr("Colour by"), buttons);
}

export function mountLegend(player) {
  let shown = {};
  player.on("draw", ({ scene, projection: { far } }) => {
    const { overlay } = scene;
    if (shown.scene === scene && shown.far === far && shown.overlay === overlay) return;
    shown = { scene, far, overlay };
    const items = far && scene.farLegend.length ? scene.farLegend : scene.legend;
    const zoomHint = trElements(
      msg("Zoom in with {0} or click to see nodes"),
      element("kbd", {}, "W"),
    );
    byId("legend").classList.toggle("far", far);
    fill(
      byId("legend"),
      scene.overlays.length ? overlayChoice(player) : [],
      overlay ? scaleOf(overlay) : items.map(entry),
      element("span.remark", {}, far ? zoomHint : scene.legendNote),
    );
  });
}
