// The stage as one image, with a caption that says what it shows and what that rests on.

import { Brush } from "#player/canvas/paint.js";
import { drawingIn } from "#player/private/cytoscape.js";
import { plain, tr } from "#player/state/words.js";

const CAPTION_HEIGHT = 46;
const MARGIN = 16;

export function snapshot({ player, camera, palette, panes }) {
  const { width } = camera.size;
  const height = panes.length * camera.size.height;
  const image = document.createElement("canvas");
  const brush = new Brush(image, { width, height: height + CAPTION_HEIGHT }, palette);
  brush.block(0, 0, width, height, "surface");
  panes.forEach(({ part, label }, place) => {
    const top = place * camera.size.height;
    for (const layer of [part("underlay"), drawingIn(part("graph")), part("overlay")]) {
      brush.context.drawImage(layer, 0, top, width, camera.size.height);
    }
    if (place) brush.block(0, top, width, 1, "outline");
    if (label) brush.text(label, 4, top + 9, { colour: "ink", bold: true, halo: "surface" });
  });

  const { scene, frame, page } = player;
  const headline = plain(scene.words.cells(frame.step.phrase)[1]);
  const room = width - 2 * MARGIN;
  brush.block(0, height, width, CAPTION_HEIGHT, "chrome");
  brush.text(tr("Step {0}: {1}", frame.number, headline), MARGIN, height + 15, {
    colour: "ink",
    size: 13,
    bold: true,
    room,
  });
  brush.text(`${page.title} · ${page.basis}`, MARGIN, height + 33, { size: 12, room });
  return new Promise((resolve) => image.toBlob(resolve));
}
