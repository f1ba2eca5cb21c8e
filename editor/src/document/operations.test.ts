import "../parts";
import { parse } from "jsonc-parser";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { distance } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { nodeNamed, suffixOf } from "../model/nodes";
import { textOf } from "../model/scene";
import { copyParts } from "./copy";
import { cutParts } from "./cut";
import { pasteParts, readCopy } from "./paste";
import { Pose } from "./pose";
import { renameDefinition, renamePart } from "./references";
import { removeParts } from "./remove";
import { transformParts } from "./transform";

vi.setConfig({ testTimeout: 60_000 });
await loadEngine();

const sourceOf = (scene) => ({ text: textOf(scene), files: {} });
const sketchOf = (scene) => engine.sketch(sourceOf(scene));
const indexOf = (scene, id) => scene.parts.findIndex((part) => part.id === id);
const part = (scene, id) => scene.parts[indexOf(scene, id)];
const example = (name) => parse(engine.examples.find((entry) => entry.name === name).text);
const transformed = (scene, ids, motion) =>
  transformParts(
    new Pose(scene, {}),
    ids.map((id) => indexOf(scene, id)),
    motion,
  );

function expectSound(scene, about = "") {
  const { problems, warnings } = sketchOf(scene);
  const joints = warnings.filter(({ message }) => /off this joint/.test(message));
  expect(
    [...problems, ...joints].map(({ text }) => text),
    about,
  ).toEqual([]);
}

function valuesAt(scene, time, outputs) {
  const run = engine.start(sourceOf(scene));
  run.advanceTo(time);
  const values = [...run.values(outputs)];
  run.dispose();
  return values;
}

const machine = {
  hooke: 2,
  gravity: [0, -9.81],
  parameters: { k: "2 kN/m", m: 2, reach: 1.5 },
  parts: [
    { type: "anchor", id: "top", position: [0, "3 m"] },
    { type: "particle", id: "bob", mass: "m", position: ["reach", "300 cm"] },
    { type: "rod", id: "arm", a: "top", b: "bob", length: "reach" },
    {
      type: "body",
      id: "beam",
      mass: "5 kg",
      position: [4, 2],
      shape: {
        polygon: [
          [-1, -0.2],
          [1, -0.2],
          [0, 0.4],
        ],
      },
    },
    { type: "wheel", id: "tyre", mass: 1, radius: 0.3, position: [4.8, 1.8], against: "beam", torque: "0.1*bob.x" },
    { type: "pin", id: "axle", a: { node: "beam", at: ["80 cm", -0.2] }, b: "tyre" },
    { type: "pin", id: "hinge", a: [3.5, 2], b: { node: "beam", at: [-0.5, 0] } },
    {
      type: "chain",
      id: "rope",
      a: "bob",
      b: [1.5, 1],
      segments: 4,
      total_mass: 1,
      link: { type: "spring", stiffness: "k" },
    },
    { type: "rocket", id: "jet", on: "rope_2", toward: "beam", thrust: "m * step(t - 1)" },
  ],
  changes: [
    { when: "bob.y < 2.9", set: { m: 3 } },
    { at: 1, set: { k: 900 } },
  ],
  record: ["bob.x", "rope_2.y", "beam.angle", "energy.total"],
  view: { follow: "bob", plots: [{ y: ["bob.x", "beam.x"] }, { x: "bob.x", y: ["beam.y"] }, { energy: true }] },
};

beforeAll(() => expectSound(machine));

describe("renaming", () => {
  test("follows a part into attachments, expressions, changes, records and the view", () => {
    const renamed = renamePart(renamePart(machine, 1, "weight"), 7, "line");
    expect(JSON.stringify(renamed)).not.toMatch(/bob|rope/);
    expect(valuesAt(renamed, 0.5, ["line_2.y", "tyre.angle"])).toEqual(
      valuesAt(machine, 0.5, ["rope_2.y", "tyre.angle"]),
    );
    expect(renamed.parts[3]).toBe(machine.parts[3]);
  });

  test("does not take a unit for a parameter", () => {
    const renamed = renameDefinition(machine, "parameters", "m", "load");
    expect(renamed.parameters).toEqual({ k: "2 kN/m", load: 2, reach: 1.5 });
    expect(part(renamed, "top").position).toEqual([0, "3 m"]);
    expect(part(renamed, "jet").thrust).toBe("load * step(t - 1)");
    expect(renamed.changes[0].set).toEqual({ load: 3 });
  });
});

describe("units inside expressions", () => {
  const sceneWith = (formula) => ({
    hooke: 2,
    dimensions: 1,
    parameters: { m: 3, g: 5, s: 7, deg: 11, a: 13, value: formula },
    parts: [{ type: "particle", id: "bob", mass: 1, position: ["1*value"] }],
  });
  const worth = (scene) => valuesAt(scene, 0, ["bob.x"])[0];

  test.each([
    ["m*2*125 g", 0.75],
    ["sin(30 deg)*deg", 5.5],
    ["2 kg*g + 1 kg*a", 23],
    ["s*2 kN*mm/s", 14],
    ["2*40 N/m*a", 1040],
    ["m*gn", 3 * 9.80665],
    ["2 m + a", 15],
  ])("%s keeps its value as its parameters are renamed or copied", (formula, value) => {
    let scene = sceneWith(formula);
    expect(worth(pasteParts({ hooke: 2, dimensions: 1, parts: [] }, copyParts(scene, [0])))).toBeCloseTo(value, 9);
    for (const [from, to] of ["m m2", "g g2", "s s2", "deg deg2", "a m"].map((pair) => pair.split(" "))) {
      scene = renameDefinition(scene, "parameters", from, to);
      expect(worth(scene), scene.parameters.value).toBeCloseTo(value, 9);
    }
  });

  test("a formula that starts with a unit is mirrored whole", () => {
    const parts = [{ type: "particle", id: "bob", mass: 1, velocity: ["2 m/s + v", "30 cm/s"] }];
    const scene = { hooke: 2, parameters: { v: 1 }, parts };
    const velocity = (motion) => valuesAt(transformed(scene, ["bob"], motion), 0, ["bob.vx", "bob.vy"]);
    expect(velocity({ flip: 0 })).toEqual([-3, 0.3]);
    expect(velocity({ turn: Math.PI / 2 })).toEqual([-0.3, 3]);
  });
});

describe("removing", () => {
  test("takes along what hangs on a part, and repairs the rest", () => {
    const left = removeParts(machine, [1], sketchOf(machine));
    expectSound(left);
    expect(left.parts.map(({ id }) => id)).toEqual(["top", "beam", "tyre", "axle", "hinge"]);
    expect(part(left, "tyre").torque).toBe("0.1*0");
    expect(left.changes).toEqual([machine.changes[1]]);
    expect(left.record).toEqual(["beam.angle", "energy.total"]);
    expect(left.view).toEqual({ plots: [{ y: ["beam.x"] }, { energy: true }] });
  });

  test("leaves a rocket pointing where it did", () => {
    const [x, y] = part(removeParts(machine, [3], sketchOf(machine)), "jet").direction;
    expect([x, y]).toEqual([1, 0]);
  });
});

describe("moving", () => {
  test("keeps what it does not change as it was written", () => {
    const next = transformed(machine, ["bob"], { shift: [0.5, 0] });
    expectSound(next);
    expect(part(next, "bob").position).toEqual(["reach + 0.5", "300 cm"]);
    expect(valuesAt(next, 0.1, ["arm.length"])[0]).toBeCloseTo(2, 6);
    expect(part(next, "beam")).toBe(part(machine, "beam"));
  });

  test("a body carries its wheel and its hinge; a wheel slides along its body", () => {
    const carried = transformed(machine, ["beam"], { shift: [1, 1] });
    expect([part(carried, "tyre").position, part(carried, "hinge").a]).toEqual([
      [5.8, 2.8],
      [4.5, 3],
    ]);
    expect(part(carried, "axle")).toEqual(part(machine, "axle"));
    const slid = transformed(machine, ["tyre"], { shift: [0, 0.1] });
    expect([part(slid, "beam").position, part(slid, "axle").a.at]).toEqual([
      [4, 2],
      ["80 cm", -0.1],
    ]);
  });

  test("a mirrored machine moves as the mirror image", () => {
    for (const [name, id] of [
      ["rocket-car", "car"],
      ["rough-road", "car"],
      ["stage-separation", "upper"],
    ]) {
      const scene = example(name);
      const mirrored = transformParts(new Pose(scene, {}), scene.parts.keys(), { centre: [0, 0], flip: 0 });
      const outputs = [`${id}.x`, `${id}.y`, `${id}.angle`];
      const [[x, y, angle], image] = [valuesAt(scene, 2.5, outputs), valuesAt(mirrored, 2.5, outputs)];
      expect(distance(image, [-x, y, -angle]), name).toBeLessThan(1e-2);
    }
  });

  test("a machine turned in free space moves as it did, turned", () => {
    const scene = example("stage-separation");
    const turned = transformParts(new Pose(scene, {}), scene.parts.keys(), { centre: [0, 0], turn: Math.PI / 2 });
    const [x, y] = valuesAt(scene, 3, ["upper.x", "upper.y"]);
    expect(distance(valuesAt(turned, 3, ["upper.x", "upper.y"]), [-y, x])).toBeLessThan(1e-4);
  });
});

describe("pasting", () => {
  test("renames ids and references, so that the copy moves as the original does", () => {
    const copy = readCopy(JSON.stringify(copyParts(machine, machine.parts.keys())));
    const both = pasteParts(machine, copy);
    expectSound(both);
    expect(part(both, "tyre1").torque).toBe("0.1*bob1.x");
    const [y, copied] = valuesAt(both, 0.5, ["rope_2.y", "rope1_2.y"]);
    expect(copied).toBeCloseTo(y, 9);
  });

  test("a link brings its ends and its parameters to another scene", () => {
    const pasted = pasteParts({ hooke: 2, parts: [] }, copyParts(machine, [indexOf(machine, "arm")]));
    expectSound(pasted);
    expect([pasted.parts.map(({ id }) => id), pasted.parameters]).toEqual([
      ["top", "bob", "arm"],
      { m: 2, reach: 1.5 },
    ]);
  });

  test.each(["", "hello", "[1]", '{"parts": [3]}', '{"parts": [{"type": "rod", "id": 4}]}'])(
    "%j is no copy",
    (text) => {
      expect(readCopy(text)).toBeUndefined();
    },
  );
});

describe("cutting", () => {
  const sheet = {
    hooke: 2,
    gravity: [0, -9.81],
    parts: [
      {
        type: "lattice",
        id: "net",
        counts: [4, 3],
        spacing: 1,
        node_mass: 1,
        fixed: "+y",
        link: { type: "spring", stiffness: 90 },
      },
    ],
  };

  test("names a generator's nodes as the engine does", () => {
    const drawn = sketchOf(sheet);
    for (let node = 0; node < 12; node++) {
      const name = drawn.layout.parts[0].name + suffixOf(drawn.layout.parts[0], node);
      expect(valuesAt(sheet, 0, [`${name}.x`, `${name}.y`])).toEqual(nodePosition(drawn, node));
      expect(nodeNamed(drawn.layout, name)).toBe(node);
    }
  });

  test("a lattice less a link that carries nothing moves as before", () => {
    const cut = cutParts(sheet, [{ part: 0, link: 0 }], sketchOf(sheet));
    expect(cut.parts).toHaveLength(12 + 16);
    const outputs = ["net_0_0.y", "net_3_1.y", "net_link_2.force"];
    expect(distance(valuesAt(cut, 1, outputs), valuesAt(sheet, 1, outputs))).toBeLessThan(1e-3);
  });

  test("links that name no type and read their own places go on as they did", () => {
    const link = { rigidity: "40 + 10*x0", rest_length: "length0 * (1 + 0.2*sin(5*t - 3*x0 + y0^2))" };
    const row = (count: number, from: number) => ({
      hooke: 2,
      parts: [{ type: "lattice", id: "row", counts: [count, 1], origin: [from, -2], spacing: 0.5, node_mass: 1, link }],
    });
    const cut = cutParts(row(5, -1), [{ part: 0, link: 0 }], sketchOf(row(5, -1)));
    expectSound(cut);
    const [shorter] = valuesAt(row(4, -0.5), 1, ["row_3_0.x"]);
    expect(Math.abs(shorter - 1)).toBeGreaterThan(0.01);
    expect(valuesAt(cut, 1, ["row_4_0.x"])[0]).toBeCloseTo(shorter, 5);
  });

  test("the outputs of a whole lattice leave the records and plots, and those of its nodes stay", () => {
    const plots = [{ y: ["net.broken"] }, { y: ["net_0_0.y"] }];
    const watched = { ...sheet, record: ["net.vx", "net_0_0.y"], view: { plots } };
    const cut = cutParts(watched, [{ part: 0, link: 0 }], sketchOf(watched));
    expectSound(cut);
    expect([cut.record, cut.view.plots]).toEqual([["net_0_0.y"], [plots[1]]]);
  });

  test("a lattice that has been turned or stretched keeps its rest lengths", () => {
    const deflection = Array.from({ length: 24 }, (_, index) => (index === 1 ? -0.5 : 0));
    const stretched = { ...sheet, parts: [{ ...sheet.parts[0], deflection }] };
    const cut = cutParts(stretched, [{ part: 0, link: 5 }], sketchOf(stretched));
    expect(valuesAt(cut, 0, ["net_link_2.force"])[0]).toBeCloseTo(45, 9);
  });

  test("what refers to a chain's particles outlives a cut", () => {
    const cut = cutParts(machine, [{ part: 7, link: 2 }], sketchOf(machine));
    expectSound(cut);
    expect([part(cut, "jet").on, part(cut, "rope_link_3"), cut.record]).toEqual(["rope_2", undefined, machine.record]);
  });
});

const small = engine.examples.filter(({ name }) => name !== "million-springs").map(({ name }) => name);

test.each(small)("any part of %s can be moved, turned, mirrored, copied or removed", (name) => {
  const scene = example(name);
  const drawn = sketchOf(scene);
  const { dimensions, size } = drawn.layout;
  const shift = Array.from({ length: dimensions }, (_, axis) => size * (0.013 + 0.004 * axis));
  const motions = [
    { shift },
    ...(dimensions === 2
      ? [
          { centre: shift, turn: 0.3 },
          { centre: shift, flip: 0 },
        ]
      : []),
  ];
  for (let index = 0; index < scene.parts.length; index += Math.ceil(scene.parts.length / 12)) {
    const about = `part ${index}`;
    for (const motion of motions)
      expectSound(transformParts(new Pose(scene, {}), [index], motion), about + JSON.stringify(motion));
    expectSound(removeParts(scene, [index], drawn), `${about} removed`);
    expectSound(pasteParts(scene, copyParts(scene, [index])), `${about} pasted`);
  }
});
