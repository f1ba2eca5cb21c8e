// Edits of joints that leave out `a` or give `at`, of couplings, and of bodies with several shapes or an orientation.

import "../parts";
import { expect, test } from "vitest";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { pathsOf } from "../files/paths";
import { outputsIn } from "../model/declarations";
import { textOf } from "../model/scene";
import { copyParts } from "./copy";
import { pasteParts } from "./paste";
import { Pose } from "./pose";
import { renameDefinition, renamePart } from "./references";
import { removeParts } from "./remove";
import { transformParts } from "./transform";

await loadEngine();

const shape = [
  { box: [1, 0.1] },
  {
    polygon: [
      [0, 0],
      [0.2, 0],
      [0, 0.3],
    ],
    at: [0.4, 0.1],
    angle: 0.5,
  },
];
const machine = (tie: object = { ratio: 0.3 }) => ({
  hooke: 2,
  gravity: [0, -10],
  parts: [
    { type: "body", id: "arm", mass: 1, position: [1, 2], shape },
    { type: "body", id: "cart", mass: 1, inertia: 1, position: [3, 1] },
    { type: "hinge", id: "elbow", b: "arm", at: [0.5, 2], min: -0.4, max: 0.1, effort: 0.5 },
    { type: "slider", id: "rail", b: "cart", axis: [2, 1] },
    { type: "coupling", id: "rack", a: "elbow", b: "rail", ...tie },
    { type: "body", id: "pad", mass: 1, inertia: 0.1, position: [5, 1] },
    { type: "bushing", id: "rubber", b: "pad", at: [5.2, 1.3], stiffness: [90, 200], angle: 0.3, deflection: [0.1, 0] },
  ],
});
const scene = machine();
const edited = (of, indices: Iterable<number>, motion) => transformParts(new Pose(of, {}), indices, motion);
const idsOf = ({ parts }) => parts.map(({ id }) => id);

function placesLater(of): number[] {
  const run = engine.start({ text: textOf(of), files: {} });
  run.advanceTo(0.8);
  const places = [...run.values(["arm", "cart", "pad"].flatMap((id) => [`${id}.x`, `${id}.y`]))];
  run.dispose();
  return places;
}
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

test.each([{ ratio: 0.3 }, { law: "0.3*x + x^2", start: 0.1 }, { a: "rail", b: "elbow", law: "2*x + x^2" }])(
  "a mirrored machine with a coupling of %j moves as its image",
  (tie) => {
    const original = machine(tie);
    const image = placesLater(original).map((value, index) => (index % 2 ? value : -value));
    expect(placesLater(edited(original, [0, 1, 5], { centre: [0, 0], flip: 0 }))).toEqual(near(image));
  },
);

test("a machine that is turned with its gravity moves as before", () => {
  const turned = { ...edited(scene, [0, 1, 5], { centre: [0, 0], turn: Math.PI / 2 }), gravity: [10, 0] };
  const image = placesLater(scene).map((_, index, all) => (index % 2 ? all[index - 1] : -all[index + 1]));
  expect(placesLater(turned)).toEqual(near(image));
});

test("a hinge's point goes with its body, and can be moved without it", () => {
  const hinge = { ...scene.parts[2], at: [1.5, 2] };
  expect(edited(scene, [0], { shift: [1, 0] }).parts[2]).toEqual(hinge);
  expect(edited(scene, [2], { shift: [1, 0] }).parts).toEqual(scene.parts.with(2, hinge));
});

test("a coupling follows its joints when they are renamed, copied and deleted", () => {
  expect(renamePart(scene, 2, "knee").parts[4].a).toBe("knee");
  expect(idsOf(copyParts(scene, [0]))).toEqual(["arm", "elbow"]);
  for (const chosen of [[0, 1], [4]])
    expect(idsOf(copyParts(scene, chosen))).toEqual(["arm", "cart", "elbow", "rail", "rack"]);
  expect(pasteParts(scene, copyParts(scene, [4])).parts.at(-1)).toMatchObject({ a: "elbow1", b: "rail1" });
  expect(idsOf(removeParts(scene, [0]))).toEqual(["cart", "rail", "pad", "rubber"]);
});

test("in space a move keeps a pin on a turned body closed, and takes a height field along", () => {
  const parts = [
    { type: "body", id: "top", mass: 1, inertia: 1, orientation: { rpy: [0, 0, "90 deg"] } },
    { type: "pin", a: [0, 1, 0], b: { node: "top", at: [1, 0, 0] } },
    {
      type: "ground",
      heights: [
        [0, 0],
        [0, 1],
      ],
      spacing: 1,
    },
  ];
  const moved = edited({ hooke: 2, dimensions: 3, parts }, [0, 2], { shift: [0, 0, 2] });
  expect(moved.parts.slice(1)).toEqual([
    { ...parts[1], a: [0, 1, 2] },
    { ...parts[2], origin: [0, 0, 2] },
  ]);
});

test("hulls, meshes and heights are files, whose names are no expressions", () => {
  const parts = [
    { type: "body", shape: { hull: "k/nose.stl" } },
    { type: "body", shape: [{ sphere: "k" }, { hull: "k/fin.obj" }] },
    { type: "ground", heights: "k/hills.csv" },
    { type: "ground", mesh: "k/road.obj" },
  ];
  const renamed = renameDefinition({ hooke: 2, dimensions: 3, parameters: { k: 1 }, parts }, "parameters", "k", "r");
  expect(pathsOf(renamed)).toEqual(["k/nose.stl", "k/fin.obj", "k/hills.csv", "k/road.obj"]);
  expect(renamed.parts[1].shape[0]).toEqual({ sphere: "r" });
});

test.each([2, 3])("every output that is offered in %i dimensions exists", (dimensions) => {
  const axis = dimensions === 3 ? [0, 0, 1] : undefined;
  const parts = [
    { type: "body", id: "body", mass: 1, inertia: 1 },
    { type: "hinge", id: "hinge", b: "body", axis },
    { type: "bushing", id: "bushing", b: "body", stiffness: 1 },
    { type: "ground", id: "ground", normal: axis ?? [0, 1] },
  ];
  const names = parts.flatMap(({ type }) => outputsIn(type, dimensions).map(({ name }) => `${type}.${name}`));
  const run = engine.start({ text: textOf({ hooke: 2, dimensions, parts }), files: {} });
  expect(names.filter((name) => Number.isNaN(run.values([name])[0]))).toEqual([]);
  expect(names).toEqual(expect.arrayContaining(["ground.fy", dimensions === 3 ? "body.roll" : "body.angle"]));
  run.dispose();
});
