// Edits follow signals, states, wrapped wheels, and the formulas in records and plots.

import "../parts";
import { expect, test } from "vitest";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { emptyScene, textOf } from "../model/scene";
import { copyParts } from "./copy";
import { pasteParts } from "./paste";
import { Pose } from "./pose";
import { renameDefinition, renamePart } from "./references";
import { removeParts } from "./remove";
import { transformParts } from "./transform";

await loadEngine();

const hoist = {
  hooke: 2,
  gravity: [0, -10],
  parameters: { goal: 2.5, scale: 100 },
  signals: { error: "goal - load.y" },
  states: { sum: { rate: "error" } },
  parts: [
    { type: "wheel", id: "drum", mass: 1, radius: 0.5, position: [0, 5], torque: "20*error + 5*sum" },
    { type: "pin", id: "axle", b: "drum", at: [0, 5] },
    { type: "particle", id: "tail", mass: 1, position: [-0.5, 2] },
    { type: "particle", id: "load", mass: 2, position: [0.5, 2] },
    { type: "string", id: "cord", a: "tail", b: "load", via: [{ round: "drum", clockwise: true }] },
  ],
  record: ["sum", "scale*(load.y - tail.y)", "tail.y"],
  view: { plots: [{ y: ["2*load.vy"] }] },
};
const all = [...hoist.parts.keys()];
const withPart = (index, fields) => ({
  ...hoist,
  parts: hoist.parts.with(index, { ...hoist.parts[index], ...fields }),
});

function later(scene, outputs = scene.record, time = 0.3) {
  const run = engine.start({ text: textOf(scene), files: {} });
  run.advanceTo(time);
  const values = [...run.values(outputs)];
  run.dispose();
  return values;
}
const near = (values) => values.map((value) => expect.closeTo(value, 4));

test("new names reach them all", () => {
  let renamed = renamePart(renamePart(hoist, 3, "crate"), 0, "barrel");
  renamed = renameDefinition(renameDefinition(renamed, "signals", "error", "miss"), "states", "sum", "total");
  expect(renamed).toMatchObject({
    signals: { miss: "goal - crate.y" },
    states: { total: { rate: "miss" } },
    record: ["total", "scale*(crate.y - tail.y)", "tail.y"],
    view: { plots: [{ y: ["2*crate.vy"] }] },
  });
  expect(renamed.parts[4].via).toEqual([{ round: "barrel", clockwise: true }]);
  expect(later(renamed)).toEqual(later(hoist));
});

test("a copy brings them to another scene, with the parameters that only a record reads", () => {
  const pasted = pasteParts({ ...emptyScene, gravity: hoist.gravity, run: {} }, copyParts(hoist, all));
  expect(pasted.record).toEqual(hoist.record);
  expect(later(pasted)).toEqual(near(later(hoist)));
});

test("a duplicate has its own signals, states and wheel", () => {
  const twice = pasteParts(hoist, copyParts(hoist, all));
  expect(twice.signals).toEqual({ error: "goal - load.y", error1: "goal - load1.y" });
  expect(twice.states).toEqual({ sum: { rate: "error" }, sum1: { rate: "error1" } });
  expect(twice.parts.at(-1).via[0].round).toBe("drum1");
  expect(twice.record).toEqual(hoist.record);
  expect(later(twice, ["load1.y"])).toEqual(near(later(hoist, ["load.y"])));
});

test("a mirrored cord goes round the other way, and its machine moves as the image", () => {
  const image = transformParts(new Pose(hoist, {}), all, { centre: [0, 0], flip: 0 });
  expect(image.parts[4].via).toEqual([{ round: "drum", clockwise: false }]);
  expect(later(image)).toEqual(near(later(hoist)));
});

test("what is deleted counts as 0 in signals, and takes its records, plots and wraps along", () => {
  const unloaded = removeParts(hoist, [3]);
  expect([unloaded.signals, unloaded.record, unloaded.view]).toEqual([{ error: "goal - 0" }, ["sum", "tail.y"], {}]);
  expect(later(unloaded)[0]).toBeCloseTo(0.75, 6);
  expect(removeParts(hoist, [0]).parts.at(-1).via).toEqual([]);
});

test.each([`${6 + Math.PI / 2} - t`, "length0 - t"])("a winch of %s still winds after its load is moved", (length) => {
  const moved = transformParts(new Pose(withPart(4, { length }), {}), [3], { shift: [2, 1] });
  const [[drawn], [wound]] = [0, 0.2].map((time) => later(moved, ["cord.length"], time));
  expect(
    engine.sketch({ text: textOf(moved), files: {} }).warnings.filter(({ message }) => /off/.test(message)),
  ).toEqual([]);
  expect(drawn - wound).toBeCloseTo(0.2, 5);
});

test("water is pasted only into a scene that has none", () => {
  const copy = { hooke: 2, parts: [{ type: "water" }, { type: "particle", mass: 1 }] };
  const typesOf = ({ parts }) => parts.map(({ type }) => type);
  expect(typesOf(pasteParts(pasteParts(emptyScene, copy), copy))).toEqual(["ground", "water", "particle", "particle"]);
});
