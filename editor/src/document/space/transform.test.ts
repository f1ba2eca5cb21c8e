// A machine in space that is turned or mirrored as a whole moves as the image of itself.

import "../../parts";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { loadEngine } from "../../engine/load";
import { engine } from "../../engine/page-engine";
import { readScene } from "../../files/read";
import { distance } from "../../math/vectors";
import { nodePosition } from "../../model/geometry";
import { type Scene, textOf } from "../../model/scene";
import { movePoint } from "../motion";
import { Pose } from "../pose";
import { transformParts } from "../transform";

vi.setConfig({ testTimeout: 120_000 });
await loadEngine();

const everyPart = readScene(
  readFileSync(new URL("../../../tests/scenes/every-part-in-space.json", import.meta.url), "utf8"),
);
const example = (name: string) => readScene(engine.examples.find((one) => one.name === name).text);
const scenes = {
  "every part": { ...everyPart, parts: everyPart.parts.filter(({ heights }) => !heights) },
  gyroscope: example("gyroscope"),
};

function placesAfter(scene: Scene, time: number): number[][] {
  const run = engine.start({ text: textOf(scene), files: {} });
  run.advanceTo(time);
  const picture = { layout: run.layout, frame: run.frame() };
  run.dispose();
  return picture.layout.parts.flatMap(({ firstNode: node, nodeCount }) =>
    nodeCount > 0 ? [nodePosition(picture, node)] : [],
  );
}

const motions = [{ axis: [0, 0, 1], turn: 0.7 }, { flip: 0 }, { flip: 1 }];

test.each(Object.keys(scenes).flatMap((name) => motions.map((motion) => [name, motion])))(
  "%s, after %j",
  (name, given) => {
    const [scene, motion] = [scenes[name], { ...given, centre: [0.3, 0.1, 0] }];
    const image = placesAfter(transformParts(new Pose(scene, {}), scene.parts.keys(), motion), 0.4);
    for (const [node, place] of placesAfter(scene, 0.4).entries())
      expect(distance(image[node], movePoint(motion, place)), `node ${node}`).toBeLessThan(1e-4);
  },
);

test("an orientation that is a formula is not overwritten", () => {
  const scene = example("sailing-boat");
  expect(() => transformParts(new Pose(scene, {}), [1], { axis: [0, 0, 1], turn: 1 })).toThrow(/is a formula/);
});
