// Paints with the tools' own state machines, and judges the result by running it.

import { afterEach, describe, expect, test, vi } from "vitest";
import { liveSource, open, scene, sketch, source, undo } from "../document/store";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import type { Run } from "../engine/types";
import { nodePosition } from "../model/geometry";
import { emptyScene } from "../model/scene";
import * as state from "../run/state";
import { notify } from "../ui";
import { camera, projection } from "../viewport/view";
import { tools } from "./catalogue";

vi.mock("../ui/Toasts", () => ({ notify: vi.fn() }));
vi.setConfig({ testTimeout: 60_000 });
await loadEngine();

let span = 1;
let run: Run | undefined;

/** Points are given in spans, so that a drawing is the same on the screen at any zoom. */
function begin(metres = 1, first = emptyScene) {
  span = metres;
  open({ scene: first, files: {} });
  camera.value = { centre: [0, 2 * span], scale: 100 / span, yaw: 0, pitch: 0 };
}

function paint(label, ...points) {
  const { behaviour } = tools.find((tool) => tool.label === label);
  const pointers = points.map((point) => {
    const [x, y] = projection.value.toScreen(point.map((value) => value * span));
    return { x, y, isTouch: false, shift: false, isFree: false, time: 0 };
  });
  behaviour.press(pointers[0]);
  for (const pointer of pointers) behaviour.move(pointer);
  behaviour.release(pointers.at(-1));
}

function start() {
  expect(notify.mock.calls).toEqual([]);
  expect(sketch.value.problems).toEqual([]);
  run = engine.start(source.value);
}

/** Runs on for so many seconds at a span of a metre, and as long in proportion at any other. */
function advance(seconds) {
  run.advanceTo(run.time + seconds * Math.sqrt(span));
}
const value = (output) => run.values([output])[0];
const length = (output) => value(output) / span;
const speed = (output) => value(output) / Math.sqrt(span);

function showRun() {
  state.hasBegun.value = true;
  state.runPicture.value = { layout: run.layout, frame: run.frame() };
}

afterEach(() => {
  run?.dispose();
  run = state.runPicture.value = undefined;
  state.hasBegun.value = false;
  notify.mockClear();
});

function paintCar() {
  paint("Box", [-1, 0.6], [1, 1.1]);
  paint("Wheel", [-0.8, 0.65]);
  paint("Wheel", [0.8, 0.65]);
  paint("Rocket", [-0.9, 0.95]);
  paint("Parachute", [-0.9, 0.95]);
}

describe.each([0.02, 1, 20])("at a span of %d m", (metres) => {
  test("a rocket car drives, stays upright, and is slowed by its parachute", () => {
    begin(metres);
    paintCar();
    start();
    advance(1);
    run.set("throttle", 1);
    advance(3);
    run.set("throttle", 0);
    const fastest = speed("box1.vx");
    expect(fastest).toBeGreaterThan(15);
    run.set("chute", 1);
    advance(2);
    expect(speed("box1.vx")).toBeLessThan(fastest / 4);
    expect(Math.abs(value("box1.angle"))).toBeLessThan(0.05);
  });

  test("a frame of springs stands, and drives on wheels", () => {
    begin(metres);
    paint("Spring", [-1, 0.6], [1, 0.6]);
    paint("Spring", [1, 0.6], [0, 1.6]);
    paint("Spring", [0, 1.6], [-1, 0.6]);
    paint("Wheel", [-1, 0.6]);
    paint("Wheel", [1, 0.6]);
    start();
    advance(2);
    run.set("right", 1);
    advance(2);
    expect(length("mass3.x")).toBeGreaterThan(2);
    expect(length("mass3.y")).toBeGreaterThan(1);
  });

  test("a rocket and a balloon lift what they are on", () => {
    begin(metres);
    paint("Rocket", [-2, 1]);
    paint("Balloon", [2, 1]);
    start();
    run.set("throttle", 1);
    advance(2);
    expect(length("mass1.y")).toBeGreaterThan(10);
    expect(length("mass2.y")).toBeGreaterThan(2);
  });

  test("a gas ball and a lattice keep their shapes after a fall", () => {
    begin(metres);
    paint("Gas ball", [-2, 2]);
    paint("Lattice", [1, 1], [3, 2]);
    start();
    const area = value("gas1.area");
    advance(4);
    expect(value("gas1.area") / area).toBeGreaterThan(0.8);
    expect(length("lattice1_2_2.y")).toBeGreaterThan(0.9);
  });
});

test("a mount holds until its key, and does not take hold again", () => {
  begin();
  paint("Anchor", [0, 4]);
  paint("Mount", [0, 4], [0, 3]);
  start();
  advance(1);
  expect(value("mass1.y")).toBeCloseTo(2.99, 2);
  run.set("release", 1);
  advance(0.1);
  run.set("release", 0);
  advance(2);
  expect(value("mass1.y")).toBeCloseTo(0.1, 2);
});

describe("stages", () => {
  const thrusts = () => scene.value.parts.flatMap(({ thrust }) => thrust?.replace(/^\S+ \* /, "") ?? []);

  test("that lie level are told apart by their engines, whichever way the mount was drawn", () => {
    begin();
    paint("Box", [-2, 1], [0, 1.4]);
    paint("Box", [0, 1], [1, 1.4]);
    paint("Mount", [0.3, 1.2], [-0.3, 1.2]);
    paint("Rocket", [-1.9, 1.2]);
    expect([thrusts(), scene.value.view.follow]).toEqual([["throttle"], "box2"]);
    paint("Rocket", [0.1, 1.2]);
    expect(thrusts()).toEqual(["throttle * held", "throttle * (1 - held)"]);
  });

  test.each([
    ["first", 0.5, ["throttle * held2", "throttle * (1 - held2)"], "held2"],
    ["last", 2.5, ["throttle * held", "throttle * (1 - held)"], "held"],
  ])("close ranks when the %s is erased", (_, height, left, held) => {
    begin();
    for (const y of [0, 1, 2]) paint("Box", [-0.4, y], [0.4, y + 1]);
    for (const y of [0, 1, 2]) paint("Rocket", [0, y + 0.1]);
    for (const y of [1, 2]) paint("Mount", [0, y - 0.2], [0, y + 0.3]);
    paint("Knife", [0.3, height]);
    start();
    expect(thrusts()).toEqual(left);
    expect(scene.value.changes).toEqual([{ when: "release > 0.5", set: { [held]: 0 } }]);
    expect(Object.keys(scene.value.parameters).sort()).toEqual([held, "release", "throttle"]);
  });
});

test("a ball that is drawn through a wall is put where a run would start it", () => {
  begin();
  paint("Ground", [1, 0], [1, 4]);
  paint("Circle", [0.8, 2], [0.3, 2]);
  expect([scene.value.parts.at(-1).position, sketch.value.warnings]).toEqual([[expect.closeTo(0.5, 6), 2], []]);
});

test("a wheel whose centre is on a hull's edge turns against that hull", () => {
  begin();
  paint("Box", [-2, 1], [2, 2]);
  paint("Circle", [1, 2], [1.4, 2]);
  paint("Motor", [1, 2.08]);
  expect(scene.value.parts.at(-1)).toMatchObject({ a: "box1", b: "ball1" });
});

test("a truss that is let into two cliffs starts clear of them, and a cart drives over it", () => {
  begin();
  paint("Terrain", [-5, 2], [-2, 2], [-1.8, 0]);
  paint("Terrain", [9, 2], [2, 2], [1.8, 0]);
  paint("Truss", [-2.25, 2], [2.25, 2]);
  paint("Box", [-4.4, 2.3], [-3, 2.6]);
  for (const x of [-4.25, -3.15]) paint("Wheel", [x, 2.3]);
  start();
  expect(sketch.value.warnings).toEqual([]);
  run.set("right", 1);
  advance(2.8);
  expect([value("box1.x") > 3, value("box1.y")]).toEqual([true, expect.closeTo(2.45, 1)]);
});

describe("a pulley's cord", () => {
  const ways = () => scene.value.parts.at(-1).via.map(({ clockwise }) => clockwise);

  test.each([1, -1])("weaves between wheels in a row on the sides that were drawn, %d", (side) => {
    begin();
    for (const x of [-2, 0, 2]) paint("Circle", [x, 2], [x + 0.5, 2]);
    paint("Pulley", [-4, 2], [-2, 2 + 0.6 * side], [0, 2 - 0.6 * side], [2, 2 + 0.6 * side], [4, 2]);
    expect(ways()).toEqual([side > 0, side < 0, side > 0]);
  });

  test("that cuts the corner at a wheel still goes round the outside of it", () => {
    begin();
    paint("Circle", [0, 3], [0.5, 3]);
    paint("Pulley", [-2, 0.5], [0, 2.6], [2, 0.5]);
    expect(ways()).toEqual([true]);
  });
});

test("a motor holds an arm out, and turns it on a key", () => {
  begin();
  paint("Box", [0, 2.9], [2, 3.1]);
  paint("Motor", [0.1, 3]);
  start();
  advance(1);
  expect(Math.abs(value("box1.angle"))).toBeLessThan(1e-3);
  run.set("left", 1);
  advance(0.5);
  expect(value("box1.angle")).toBeGreaterThan(1);
});

test("a truss between two anchors and a rope both carry a ball", () => {
  for (const label of ["Truss", "Rope", "Chain"]) {
    begin();
    paint("Anchor", [-2, 2]);
    paint("Anchor", [2, 2]);
    paint(label, [-2, 2], [0, 2], [2, 2]);
    paint("Circle", [0.1, 2.6]);
    start();
    advance(3);
    expect(value("ball1.y"), label).toBeGreaterThan(1.2);
  }
});

test("on a rail, a weight hangs from its spring", () => {
  begin(1, { hooke: 2, dimensions: 1, gravity: [-9.81], parts: [] });
  paint("Anchor", [2]);
  paint("Spring", [2], [0]);
  paint("Damper", [2], [0]);
  start();
  advance(6);
  const { mass, stiffness } = Object.assign({}, ...scene.value.parts);
  expect(value("mass1.x")).toBeCloseTo((-mass * 9.81) / stiffness, 3);
});

test("a stroke that makes no sense is refused with a reason, and changes nothing", () => {
  begin();
  paint("Anchor", [0, 2]);
  const before = scene.value;
  paint("Pin", [2, 2]);
  paint("Rocket", [0, 2]);
  paint("Rod", [0, 2], [0, -1]);
  paint("Polygon", [1, 1], [2, 1], [3, 1]);
  expect(notify).toHaveBeenCalledTimes(4);
  expect(scene.value).toBe(before);
});

test("erasing the last rocket takes its key away, and undo brings both back", () => {
  begin();
  paint("Rocket", [0, 1]);
  const before = scene.value;
  paint("Knife", [0, 1]);
  expect(scene.value.parts).toEqual(emptyScene.parts);
  expect(scene.value.parameters).toBeUndefined();
  undo();
  expect(scene.value).toEqual(before);
});

test("a triangle of muscles walks", () => {
  begin();
  paint("Muscle", [-1, 0.1], [0, 1]);
  paint("Muscle", [0, 1], [1, 0.1]);
  paint("Muscle", [1, 0.1], [-1, 0.1]);
  start();
  advance(10);
  expect(value("mass2.x")).toBeGreaterThan(1);
});

test("a gas ball that is cut goes flat", () => {
  begin();
  paint("Gas ball", [0, 1], [0.8, 1]);
  paint("Knife", [0, 1.5], [0, 2.1]);
  start();
  advance(3);
  expect(value("energy.kinetic")).toBeLessThan(1);
});

test("handles size a wheel, and hook a link onto something else", () => {
  begin();
  paint("Wheel", [-2, 1]);
  paint("Select", [-2, 1.2]);
  paint("Select", [-1.7, 1], [-1.5, 1]);
  paint("Anchor", [0, 3]);
  paint("Muscle", [0, 3], [0, 2]);
  paint("Select", [0, 2.5]);
  paint("Select", [0, 2.22], [-2, 1]);
  start();
  advance(0);
  const { wheel1, muscle1 } = Object.fromEntries(scene.value.parts.map((part) => [part.id, part]));
  expect([wheel1.radius, muscle1.b]).toEqual([0.5, "wheel1"]);
  expect(value("muscle1.extension")).toBeCloseTo(0, 2);
});

test.each([1, 2, 3, 4, 5, 6])("scribble %d, with any tools, makes a scene that runs", (seed) => {
  let last = 7919 * seed;
  const random = () => {
    last = (16807 * last) % 2147483647;
    return last / 2147483647;
  };
  const pick = (count) => Math.floor(count * random());
  // Mostly on what is there already, where the awkward cases are.
  const place = () =>
    random() < 0.6 && sketch.value.layout.nodes > 0
      ? nodePosition(sketch.value, pick(sketch.value.layout.nodes))
      : [6 * random() - 3, 4 * random()];
  begin();
  for (let count = 0; count < 15; count++) {
    const { label, behaviour } = tools.filter((tool) => tool.label !== "Hand")[pick(tools.length - 1)];
    const [x, y] = place();
    paint(label, [x, y], [x + random(), y + random()], place());
    behaviour.cancel();
    expect(sketch.value.problems, label).toEqual([]);
  }
  notify.mockClear();
  start();
  advance(0.3);
  expect(Number.isFinite(value("energy.total"))).toBe(true);
});

describe("during a run", () => {
  test("a wheel goes on the car where it is now, and the scene holds it on the car at rest", () => {
    begin();
    paintCar();
    start();
    run.set("throttle", 1);
    advance(1);
    showRun();
    const [x, y] = [value("box1.x"), value("box1.y")];
    paint("Wheel", [x + 0.5, y + 0.2]);
    expect([...sketch.value.problems, ...sketch.value.warnings]).toEqual([]);
    expect(scene.value.parts.find(({ id }) => id === "wheel3").position[0]).toBeCloseTo(0.5, 0);
    run.edit(liveSource.value);
    expect(value("wheel3.vx")).toBeCloseTo(value("box1.vx"), 2);
    advance(0.2);
    expect(value("wheel3.x") - value("box1.x")).toBeCloseTo(0.5, 0);
  });

  test("two bodies are pinned as they lie, and the scene at rest stays valid", () => {
    begin();
    paint("Box", [-1, 2], [1, 2.4]);
    start();
    advance(2);
    showRun();
    paint("Pin", [0.8, 0.2]);
    paint("Mount", [-0.8, 0.2], [-0.8, 1.5]);
    expect([...sketch.value.problems, ...sketch.value.warnings]).toEqual([]);
    run.edit(liveSource.value);
    advance(0.5);
    expect(value("box1.y")).toBeCloseTo(0.2, 2);
    expect(value("mass1.y")).toBeCloseTo(1.5, 1);
  });

  test("a chain cut in mid-swing carries on from where it was", () => {
    begin();
    paint("Anchor", [0, 4]);
    paint("Chain", [0, 4], [3, 4]);
    start();
    advance(0.7);
    showRun();
    const [a, b] = [4, 5].map((link) => [value(`chain1_${link}.x`), value(`chain1_${link}.y`)]);
    const [middle, across] = [
      [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
      [(b[1] - a[1]) / 2, (a[0] - b[0]) / 2],
    ];
    paint("Knife", ...[-1, 1].map((side) => middle.map((at, axis) => at + side * across[axis])));
    run.edit(liveSource.value);
    expect(value("chain1_4.x")).toBeCloseTo(a[0], 6);
    advance(2);
    expect(value("mass1.y")).toBeLessThan(0.5);
  });
});
