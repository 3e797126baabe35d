// The legend under the stage, which changes when the view zooms out.

import { byId, element, fill } from "./dom.js";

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
    const zoomHint = ["Zoom in with ", element("kbd", {}, "W"), " or click to see nodes"];
    byId("legend").classList.toggle("far", projection.far);
    fill(
      byId("legend"),
      items.map(entry),
      element("span.remark", {}, projection.far ? zoomHint : scene.legendNote),
    );
  });
}
