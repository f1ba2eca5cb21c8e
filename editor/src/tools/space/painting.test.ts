// Paints in space with the tools' own state machines, and judges the result by running it.

import { afterEach, describe, expect, test, vi } from "vitest";
import { open, scene, selection, sketch, source } from "../../document/store";
import { loadEngine } from "../../engine/load";
import { engine } from "../../engine/page-engine";
import type { Run } from "../../engine/types";
import { distance, minus, moved } from "../../math/vectors";
import { pointOf } from "../../model/geometry";
import { emptySpace } from "../../model/scene";
import * as state from "../../run/state";
import { notify } from "../../ui";
import { camera, projection } from "../../viewport/view";
import { tools } from "../catalogue";
import { deleteSelection } from "../editing";
import { handles } from "../handles";
import { symmetry, weldsToFaces } from "./aids";

vi.mock("../../ui/Toasts", () => ({ notify: vi.fn() }));
vi.setConfig({ testTimeout: 120_000 });
await loadEngine();

let span = 1;
let run: Run | undefined;

/** Points are given in spans, so that a drawing is the same on the screen at any zoom. */
function begin(mirrors = {}, metres = 1) {
  span = metres;
  open({ scene: emptySpace, files: {} });
  camera.value = { centre: [0, 0, 0], scale: 100 / span, yaw: -0.6, pitch: 0.5 };
  symmetry.value = { sides: false, ends: false, ...mirrors };
  weldsToFaces.value = true;
}

const pixelOf = (point) => projection.value.toScreen(point.map((value) => value * span));

function stroke(label, pixels) {
  const { behaviour } = tools.find((tool) => tool.label === label);
  const pointers = pixels.map(([x, y]) => ({ x, y, isTouch: false, shift: false, isFree: false, time: 0 }));
  behaviour.press(pointers[0]);
  for (const pointer of pointers) behaviour.move(pointer);
  behaviour.release(pointers.at(-1));
}
const paint = (label, ...points) => stroke(label, points.map(pixelOf));

function start() {
  expect(notify.mock.calls).toEqual([]);
  expect(sketch.value.problems).toEqual([]);
  run = engine.start(source.value);
}
const advance = (seconds) => run.advanceTo(run.time + seconds * Math.sqrt(span));
const value = (output) => run.values([output])[0];
const part = (id) => scene.value.parts.find((other) => other.id === id);
const ids = () => scene.value.parts.slice(1).map(({ id }) => id);
const near = (vector, digits = 6) => vector.map((item) => expect.closeTo(item, digits));

afterEach(() => {
  run?.dispose();
  run = state.runPicture.value = undefined;
  notify.mockClear();
});

/** 2 by 1 by 0.4, on the ground. */
const paintBox = () => paint("Box", [-1, -0.5, 0], [1, 0.5, 0]);

function paintRover() {
  paintBox();
  paint("Wheel", [0.7, -0.5, 0.2]);
  const height = part("box1").position[2] / span;
  paint("Wheel", [-0.7, -0.5, height]);
  paint("Rocket", [-1, 0, height]);
  paint("Parachute", [-1, 0, height]);
}

describe("a rover", () => {
  test.each([0.1, 1, 10])("painted at %d m to the span stands on four wheels, drives, steers and brakes", (metres) => {
    begin({ sides: true }, metres);
    paintRover();
    const wheels = scene.value.parts.filter(({ type }) => type === "wheel");
    expect(wheels.map(({ axis }) => axis[1])).toEqual([-1, 1, -1, 1]);
    for (const { position, radius } of wheels) expect(position[2]).toBeCloseTo(radius, 9);
    expect(part("rocket1").direction).toEqual([1, 0, 0]);
    expect(part("rocket2")).toBeUndefined();
    start();
    const speed = () => value("box1.speed") / Math.sqrt(span);
    run.set("forward", 1);
    advance(1);
    expect(value("box1.vx") / Math.sqrt(span)).toBeGreaterThan(1.5);
    run.set("throttle", 1);
    advance(1);
    expect(speed()).toBeGreaterThan(8);
    expect(Math.abs(value("box1.yaw"))).toBeLessThan(0.01);
    for (const name of ["forward", "throttle"]) run.set(name, 0);
    run.set("left", 1);
    advance(1);
    expect(value("box1.yaw")).toBeGreaterThan(0.2);
    expect(Math.abs(value("box1.roll"))).toBeLessThan(0.05);
    run.set("left", 0);
    const before = speed();
    run.set("chute", 1);
    advance(1.5);
    expect(speed()).toBeLessThan(0.4 * before);
  });

  test("loses a wheel's knuckle with that wheel, and its steering keys with the last", () => {
    begin({ sides: true });
    paintRover();
    const steering = () => ids().filter((id) => /knuckle|steering/.test(id));
    for (const [wheel, left] of [
      ["wheel1", ["knuckle2", "steering2"]],
      ["wheel2", []],
    ] as const) {
      selection.value = new Set([scene.value.parts.indexOf(part(wheel))]);
      deleteSelection();
      expect(steering()).toEqual(left);
    }
    expect(Object.keys(scene.value.parameters)).not.toContain("left");
  });

  test("that is drawn along y is mirrored about its length, and drives that way", () => {
    begin({ sides: true });
    paint("Box", [-0.5, -1, 0], [0.5, 1, 0]);
    for (const y of [0.7, -0.7]) paint("Wheel", [-0.5, y, part("box1").position[2]]);
    expect(ids().filter((id) => /wheel|knuckle/.test(id))).toHaveLength(6);
    start();
    run.set("forward", 1);
    advance(1);
    expect(value("box1.vy")).toBeGreaterThan(1.5);
  });

  test("keeps its wheels on its sides as it is widened, and still rolls forward after a turn", () => {
    begin({ sides: true });
    paintRover();
    selection.value = new Set([1]);
    const [before, height] = [part("wheel1").position, part("box1").position[2]];
    paint("Select", [0, -0.5, height], [0, -0.9, height]);
    expect([part("box1").shape.box[1], part("box1").position[1]]).toEqual(near([1.4, -0.2]));
    expect(minus(part("wheel1").position, before)).toEqual(near([0, -0.4, 0]));
    expect(part("wheel2").position[1]).toBeCloseTo(-before[1], 9);

    const centre = part("box1").position;
    const grip = handles().at(-1).place;
    const [x, y] = minus(pointOnLevel(grip, centre[2]), centre);
    stroke("Select", [grip, pixelOf(moved(centre, [-y, x, 0]))]);
    expect(part("box1").orientation).toEqual({ axis: [0, 0, 1], angle: "90 deg" });
    start();
    run.set("forward", 1);
    advance(1);
    expect(value("box1.vy")).toBeGreaterThan(1.5);
    expect(Math.abs(value("box1.vx"))).toBeLessThan(0.1);
  });
});

function pointOnLevel([x, y], height) {
  const { toward } = projection.value;
  const point = projection.value.toWorld(x, y);
  return moved(point, toward, (height - point[2]) / toward[2]);
}

describe("a point snaps", () => {
  test.each([
    ["to a corner", [0.96, -0.46, 0.4], [1, -0.5, 0.2]],
    ["to a corner that it just misses", [1.04, -0.5, -0.02], [1, -0.5, -0.2]],
    ["to the middle of an edge", [0.04, -0.47, 0.4], [0, -0.5, 0.2]],
    ["to an edge", [0.52, -0.48, 0.4], [0.5, -0.5, 0.2]],
    ["to a face's centre", [0.05, 0.03, 0.4], [0, 0, 0.2]],
    ["to the grid on a face", [0.52, 0.21, 0.4], [0.5, 0.2, 0.2]],
  ])("%s", (_, aimed, at) => {
    begin();
    paintBox();
    paint("Parachute", aimed);
    expect(part("parachute1").on.at).toEqual(near(at));
  });

  test("straight above the ground, and straight below an anchor", () => {
    begin();
    paint("Anchor", [1, 1, 0], [1.04, 1, 2]);
    paint("Spring", [1, 1, 2], [1.04, 1, 1]);
    expect([part("anchor1").position, part("mass1").position]).toEqual([near([1, 1, 2], 1), near([1, 1, 1], 1)]);
    expect(part("mass1").position.slice(0, 2)).toEqual(part("anchor1").position.slice(0, 2));
  });
});

describe("the work plane", () => {
  test("is dragged up, laid on a face, and put back", () => {
    begin();
    paint("Work plane", [0, 0, 0], [0, 0, 1]);
    paint("Box", [-1, -0.5, 1], [1, 0.5, 1]);
    expect(part("box1").position).toEqual(near([0, 0, 1.2]));
    paint("Work plane", [0.5, -0.5, 1.2]);
    paint("Mass", [2, -0.5, 2]);
    expect(part("mass1").position).toEqual(near([2, -0.5, 2]));
    paint("Work plane", [-2, -2, 0]);
    paint("Mass", [-2, -2, 0]);
    expect(part("mass2").position).toEqual(near([-2, -2, 0.1]));
  });

  test("gives way to an upright one in the front view", () => {
    begin();
    camera.value = { ...camera.value, yaw: 0, pitch: 0 };
    paint("Mass", [1, 0, 2]);
    expect(part("mass1").position).toEqual(near([1, 0, 2]));
  });
});

describe("a body drawn on a face", () => {
  const paintArm = () => {
    paint("Cylinder", [0, 0, 0], [0.5, 0, 0]);
    paint("Box", [0, -0.5, 1.5], [0.8, -0.5, 1.8]);
  };

  test("is welded there, unless that is turned off", () => {
    for (const welds of [true, false]) {
      begin();
      weldsToFaces.value = welds;
      paintArm();
      expect(ids()).toEqual(["cylinder1", "box1", ...(welds ? ["seam1"] : [])]);
    }
  });

  test("is welded there if it is drawn across that face on the work plane, as a crane's jib is", () => {
    begin();
    paint("Box", [-1, -1, 0], [1, 1, 0]);
    paint("Cylinder", [0, 0, 0.8], [0.3, 0, 0.8]);
    paint("Work plane", [0, 0, 2]);
    paint("Box", [-0.6, -0.2, 2], [2.4, 0.2, 2]);
    expect(part("seam2")).toMatchObject({ a: { node: "cylinder1" }, b: { node: "box2" } });
    start();
    advance(1);
    expect(value("box2.z")).toBeCloseTo(2.1, 2);
  });

  test("is welded to every leg that it stands on, and to nothing that is only beside it", () => {
    begin();
    for (const x of [-2, 0, 2]) paint("Box", [x, 0, 0], [x + 1, 1, 0]);
    paint("Box", [-1.5, 0.2, 0.4], [2, 0.8, 0.4]);
    paint("Box", [2, -1, 0], [3, 0, 0]);
    const seams = scene.value.parts.filter(({ type }) => type === "weld");
    expect(seams.map(({ a, b }) => `${a.node} ${b.node}`)).toEqual(["box1 box4", "box2 box4"]);
  });

  test("is not loosened by a string without a word", () => {
    begin();
    paintArm();
    paint("String", [0, 0, 2], [0.7, -0.6, 1.8]);
    expect(ids()).toEqual(["cylinder1", "box1", "string1"]);
    expect(notify).toHaveBeenCalledWith(expect.stringContaining("the place of the weld"));
  });

  test("swings about the normal of the face that is hinged, on what is behind it", () => {
    begin();
    paintArm();
    paint("Hinge", [0.1, -0.6, 1.65]);
    expect(ids()).toEqual(["cylinder1", "box1", "hinge1"]);
    expect(part("hinge1")).toMatchObject({ a: { node: "cylinder1" }, axis: [0, -1, 0] });
    start();
    advance(0.3);
    expect(value("hinge1.angle")).toBeLessThan(-0.3);
    expect(value("box1.y")).toBeCloseTo(-0.55, 2);
  });

  test("during a run is kept on its machine at rest", () => {
    begin();
    paintBox();
    const turned = { ...part("box1"), position: [1, 0, 0.2], orientation: { axis: [0, 0, 1], angle: Math.PI / 2 } };
    const shown = engine.sketch({
      text: JSON.stringify({ ...scene.value, parts: [part("ground"), turned] }),
      files: {},
    });
    state.runPicture.value = { layout: shown.layout, frame: { ...shown.frame, time: 1 } };
    paint("Wheel", [0.5, -0.7, 0.2]);
    const { parts } = sketch.value.layout;
    const { a, b } = parts.at(-1).fields;
    expect(part("wheel1").position.slice(0, 2)).toEqual([expect.closeTo(-0.7, 6), expect.closeTo(0.75, 1)]);
    expect(distance(pointOf(sketch.value, a), pointOf(sketch.value, b))).toBeLessThan(1e-9);
    start();
    advance(0.5);
    expect(Math.abs(value("wheel1.yaw") + Math.PI / 2)).toBeLessThan(0.1);
  });
});

test("mirrored mounts share the load, and let go together", () => {
  begin({ sides: true, ends: true });
  paint("Work plane", [0, 0, 0], [0, 0, 1]);
  paint("Box", [-1, -0.5, 1], [1, 0.5, 1]);
  paint("Mount", [-1, -0.5, 1], [-1, -0.5, 0]);
  const mounts = scene.value.parts.slice(2);
  expect(mounts.map(({ a }) => a)).toEqual([
    [-1, -0.5, 0],
    [-1, 0.5, 0],
    [1, -0.5, 0],
    [1, 0.5, 0],
  ]);
  start();
  advance(2);
  expect(value("box1.z")).toBeCloseTo(1.19, 2);
  run.set("release", 1);
  advance(2);
  expect(value("box1.z")).toBeCloseTo(0.2, 2);
});

// biome-ignore format: a table
const strokes = {
  Box: [[2, 0, 0], [3, 1, 0]], Circle: [[2, 0, 0]], Cylinder: [[0, 0, 0.4]], Lattice: [[2, 0, 0], [3, 1, 0]],
  Polygon: [[2, 0, 0], [3, 0, 0], [3, 2, 0], [2.6, 0.6, 0], [2, 1, 0]], Mass: [[0, 0, 0.4]], Anchor: [[0, 0, 0.4]],
  Rope: [[0, 0, 0.4], [1, 1, 0.4], [2, 1, 0.4]], Terrain: [[2, 2, 0], [3, 2, 0], [4, 3, 0]], Ground: [[2, 0, 0], [4, 1, 0]],
  Water: [[0.5, -0.5, 0.3]], Clearance: [[0, 0, 0.4], [2, 0, 0]],
};
const isLink = (label) => /Spring|Elastic|Damper|Muscle|Rod|String|Chain|Ram|Mount|Friction/.test(label);

test.each(tools.filter(({ paints, only }) => paints && only !== "plane").map(({ label }) => label))(
  "the tool %s adds to a scene that runs",
  (label) => {
    begin();
    paintBox();
    let points =
      strokes[label] ??
      (isLink(label)
        ? [
            [1, 0.5, 0.4],
            [2.5, 0.5, 0],
          ]
        : [[0.5, -0.5, 0.2]]);
    if (label === "Bend") {
      paint("Rod", [0, 0, 0.4], [0, 0, 1.5]);
      paint("Rod", [0, 0, 1.5], [0, 0, 2.5]);
      points = [[0, 0, 1.5]];
    } else if (label === "Gears") {
      for (const x of [-0.6, 0.6]) paint("Wheel", [x, -0.5, part("box1").position[2]]);
      points = ["wheel1", "wheel2"].map((id) => part(id).position);
    }
    const before = ids().length;
    paint(label, ...points);
    expect(ids().length).toBeGreaterThan(before);
    start();
    advance(0.5);
    expect(value("box1.speed")).toBeLessThan(3);
  },
);
