import assert from "node:assert/strict";
import test from "node:test";

import { Camera } from "#player/canvas/camera.js";
import { Geometry } from "#player/canvas/geometry.js";
import { box, scene } from "./scenes.js";

function cameraOn(columns, rows) {
  const lanes = Array.from({ length: rows }, (_, row) => ({ label: `Lane ${row}`, y: row * 96 }));
  const boxes = lanes.flatMap(({ y }) => {
    return Array.from({ length: columns }, (_, column) =>
      box(`${y}/${column}`, "K", { x: column * 66, y }),
    );
  });
  return new Camera(new Geometry(scene({ boxes, lanes })), { width: 1000, height: 400 });
}

test("the window holds few nodes at any zoom, however large the model", () => {
  const camera = cameraOn(5000, 4);
  for (let turn = 0; turn < 20; turn += 1) {
    assert.ok(camera.projection.boxes.length <= 250);
    camera.zoomBy(0.7);
  }
  assert.ok(camera.projection.far);
});

test("the view moves only when the cursor would leave it", () => {
  const camera = cameraOn(100, 1);
  const { view } = camera.projection;
  const { boxes } = camera.geometry;

  camera.follow(boxes[5]);
  assert.deepEqual(camera.projection.view, view);
  camera.follow(boxes[60]);
  assert.ok(camera.projection.shows(boxes[60]));
});

test("stepping zooms in, unless the reader chose to look from afar", () => {
  const camera = cameraOn(5000, 2);
  camera.fit();
  camera.follow(camera.geometry.boxes[9]);
  assert.ok(camera.projection.far);

  camera.reveal([camera.geometry.boxes[9]]);
  assert.ok(camera.projection.shows(camera.geometry.boxes[9]));
});

test("a pinned lane stays in view", () => {
  const camera = cameraOn(3, 40);
  const [first, second] = camera.geometry.scene.lanes;
  camera.togglePin(first);
  camera.panBy(0, 1500);

  assert.ok(camera.projection.showsRow(first.y));
  assert.ok(!camera.projection.showsRow(second.y));
});
