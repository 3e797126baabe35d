// The legend under the stage, which changes when the view zooms out.

import { msg } from "#player/state/language.js";
import { byId, element, fill, trElements } from "#player/ui/dom.js";

function entry({ label, look, shape, tone }) {
  const swatch = element(`i.swatch.${shape}.look-${look}`, { style: `--own-tone: var(--${tone})` });
  return element("span", {}, swatch, label);
}

export function mountLegend(player) {
  let shown = null;
  player.on("draw", ({ scene, projection }) => {
    if (shown?.scene === scene && shown.far === projection.far) return;
    shown = { scene, far: projection.far };
    const items = projection.far && scene.farLegend.length ? scene.farLegend : scene.legend;
    const zoomHint = trElements(
      msg("Zoom in with {0} or click to see nodes"),
      element("kbd", {}, "W"),
    );
    byId("legend").classList.toggle("far", projection.far);
    fill(
      byId("legend"),
      items.map(entry),
      element("span.remark", {}, projection.far ? zoomHint : scene.legendNote),
    );
  });
}
