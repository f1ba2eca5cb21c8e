import "../parts";
import { expect, test, vi } from "vitest";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { readScene } from "../files/read";
import { distance } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { textOf } from "../model/scene";
import { extruded } from "./spatial";

vi.setConfig({ testTimeout: 120_000 });
await loadEngine();

const planar = engine.examples
  .map(({ name, text }) => [name, readScene(text)] as const)
  .filter(
    ([name, { dimensions = 2, tables = {} }]) =>
      dimensions === 2 && name !== "million-springs" && !Object.values(tables).some((table) => table.file),
  );

/** How far the two scenes' nodes are apart after some time, as a share of the farthest that one has moved. */
function disagreement(scene, until: number): number {
  const source = { text: textOf(scene), files: {} };
  const spatial = extruded({ scene, files: {} }, engine.sketch(source));
  const [start, flat, deep] = [0, 1, 2].map((order) => {
    const run = engine.start(order < 2 ? source : { text: textOf(spatial.scene), files: spatial.files });
    if (order > 0) run.advanceTo(Math.min(until, run.until));
    const picture = { layout: run.layout, frame: run.frame() };
    run.dispose();
    return picture.layout.parts.flatMap(({ firstNode, nodeCount }) =>
      Array.from({ length: nodeCount }, (_, offset) => nodePosition(picture, firstNode + offset)),
    );
  });
  const farthest = (from, to) => Math.max(...from.map((point, node) => distance(point, to[node])));
  return farthest(deep, flat) / farthest(flat, start);
}

const wrapsWheels = ([, scene]) => textOf(scene).includes('"round"');

test.each(planar.filter((example) => !wrapsWheels(example)))("%s moves in space as it did in the plane", (_, scene) => {
  expect(disagreement(scene, 2)).toBeLessThan(1e-5);
});

test.each(planar.filter(wrapsWheels))("%s is refused, with the cord that space cannot wrap", (_, scene) => {
  expect(() => disagreement(scene, 0)).toThrow(/(cord|rope): a link wraps a wheel only in two dimensions/);
});

const body = { type: "body", id: "arm", mass: 2, position: [1, 2], angle: 0.4 };

// biome-ignore format: a table
test.each([
  ["a concave body that spins, read by a formula", [
    { ...body, angular_velocity: 5, shape: { polygon: [[-1, -1], [2, -1], [0, 0], [-1, 2]] }, inertia: 3 },
    { type: "force", on: { node: "arm", at: [1, 0] }, force: ["2 * arm.angle", "2 * arm.angular_velocity"] }]],
  ["a disc on a preloaded torsion spring", [
    { ...body, radius: 0.5 }, { type: "pin", b: { node: "arm", at: [0.3, 0] } },
    { type: "torsion_spring", b: "arm", stiffness: 9, rest_angle: 1 }]],
  ["a ball that rolls down a ramp", [
    { ...body, shape: { circle: 0.3 }, position: [0, 2.4] }, { type: "ground", points: [[-1, 2.2], [20, -2]], contact: { friction: 1 } }]],
  ["a box that floats", [{ ...body, shape: { box: [1, 0.4] }, mass: 40 }, { type: "water", level: 2, thickness: 0.3 }]],
  ["a lattice with a weight on it", [
    { type: "lattice", id: "jelly", counts: [3, 2], spacing: 1, node_mass: 1, fixed: "-x", neighbours: "diagonals", link: { type: "spring", stiffness: 500 } },
    { ...body, inertia: 1 }, { type: "rod", a: "jelly_2_1", b: "arm" }]],
])("%s moves in space as it did in the plane", (_, parts) => {
  expect(disagreement({ hooke: 2, gravity: [0, -9.81], parts }, 1.5)).toBeLessThan(1e-3);
});
