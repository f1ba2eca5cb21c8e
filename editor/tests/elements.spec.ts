// The tools and handles of hinges, gears, rams, bushings, fins, water and clearances.

import { inspectorOf } from "./files";
import { expect, test } from "./page";
import { openEmptyPage, outcome, paint, partsOf, saved, stroke } from "./painter";

test.beforeEach(({ page }) => openEmptyPage(page));

test("a hinge stops at the limit that its handle is dragged to", async ({ page }) => {
  await paint(page, "b", [500, 290], [700, 310]);
  await paint(page, "j", [520, 300]);
  await paint(page, "Shift+J", [520, 300]);
  await paint(page, "v", [520, 300]);
  await stroke(page, [545, 325], [607, 350]);
  expect((await partsOf(page)).pin1).toMatchObject({ type: "hinge", min: "-30 deg", max: "45 deg" });
  expect((await outcome(page, 1, ["box1.angle"]))[0]).toBeCloseTo(-Math.PI / 6, 3);
});

test("gears turn in the ratio of their pitch point", async ({ page }) => {
  await paint(page, "Shift+G", [500, 300], [650, 300]);
  await paint(page, "Shift+G", [650, 300], [790, 300]);
  await paint(page, "6", [500, 300]);
  const ratios = async () => {
    const [first, ...others] = await outcome(page, 1, ["cog1.angle", "cog2.angle", "cog3.angle"], "--set", "left=1");
    return others.map((angle) => angle / first);
  };
  expect(await ratios()).toEqual([expect.closeTo(-0.5, 3), expect.closeTo(1.25, 3)]);
  for (const key of ["v", ..."]".repeat(6)]) await page.keyboard.press(key);
  await stroke(page, [550, 300], [575, 300]);
  expect((await ratios())[0]).toBeCloseTo(-1, 3);
});

test("a ram lifts a boom to the end of its stroke, and takes its keys when it is erased", async ({ page }) => {
  await paint(page, "b", [500, 440], [800, 460]);
  await paint(page, "j", [520, 450]);
  await paint(page, "Shift+I", [680, 600], [680, 450]);
  expect((await outcome(page, 1, ["ram1.length"]))[0]).toBeCloseTo(1.5, 4);
  expect((await outcome(page, 3, ["ram1.length"], "--set", "extend=1"))[0]).toBeCloseTo(2.25, 2);
  await paint(page, "x", [640, 530], [720, 530]);
  const { parameters, states } = (await saved(page)).scene;
  expect([parameters, states]).toEqual([undefined, undefined]);
});

test("a body sinks a little in its bushing", async ({ page }) => {
  await paint(page, "b", [500, 280], [600, 320]);
  await paint(page, "Shift+Z", [550, 300]);
  expect((await outcome(page, 2, ["box1.y"]))[0]).toBeCloseTo(2.92, 2);
});

test("a box floats half out of water whose surface is dragged", async ({ page }) => {
  await paint(page, "b", [300, 360], [500, 400]);
  await paint(page, "Shift+W", [800, 450]);
  await paint(page, "v", [800, 450]);
  await stroke(page, [640, 450], [640, 400]);
  expect((await outcome(page, 10, ["box1.y"]))[0]).toBeCloseTo(2, 1);
});

test("a fin that is turned by its tip makes a falling body glide", async ({ page }) => {
  await paint(page, "b", [610, 190], [670, 210]);
  await paint(page, "Shift+N", [640, 200]);
  await paint(page, "v", [655, 200]);
  await stroke(page, [665, 200], [727, 250]);
  expect((await partsOf(page)).fin1).toMatchObject({ normal: [0.5, 0.866], area: 4 });
  expect((await outcome(page, 1, ["box1.x"]))[0]).toBeGreaterThan(1);
});

test("a ram's end is hooked on further out by its handle, and it keeps its stroke", async ({ page }) => {
  await paint(page, "b", [500, 440], [800, 460]);
  await paint(page, "j", [520, 450]);
  await paint(page, "Shift+I", [600, 600], [600, 450]);
  await paint(page, "v", [600, 530]);
  await stroke(page, [600, 472], [780, 450]);
  const length = Math.hypot(1.8, 1.5);
  expect((await outcome(page, 1, ["ram1.length"]))[0]).toBeCloseTo(length, 4);
  expect((await outcome(page, 1, ["ram1.length"], "--set", "retract=1"))[0]).toBeCloseTo(0.75 * length, 3);
});

test("a bushing is softened by its handle, until its load sinks that far", async ({ page }) => {
  await paint(page, "b", [500, 280], [600, 320]);
  await paint(page, "Shift+Z", [550, 300]);
  await paint(page, "v", [550, 300]);
  const before = (await partsOf(page)).bushing1;
  await stroke(page, [550, 330], [550, 372]);
  expect((await outcome(page, 5, ["box1.y"]))[0]).toBeCloseTo(2.5, 1);
  const after = (await partsOf(page)).bushing1;
  expect(after.rotary_stiffness / after.stiffness).toBeCloseTo(before.rotary_stiffness / before.stiffness, 1);
});

test("a short mount's end is hooked onto another body by the handle beside it", async ({ page }) => {
  await paint(page, "b", [500, 500], [600, 600]);
  await paint(page, "b", [500, 380], [600, 480]);
  await paint(page, "b", [700, 380], [800, 480]);
  await paint(page, "z", [550, 510], [550, 460]);
  await paint(page, "v", [550, 490]);
  await stroke(page, [528, 460], [750, 430]);
  expect((await partsOf(page)).mount1).toMatchObject({ a: { node: "box1" }, b: { node: "box3" }, attached: "held" });
});

test("a clearance measures between shapes, or down to the ground, and goes with them", async ({ page }) => {
  await paint(page, "b", [400, 300], [500, 360]);
  await paint(page, "c", [700, 330], [740, 330]);
  await paint(page, "g", [945, 250], [945, 450]);
  await paint(page, "Shift+C", [420, 320], [700, 330]);
  await paint(page, "Shift+C", [760, 600], [700, 330]);
  const fall = 0.5 * 9.81 * 0.2 ** 2;
  expect(await outcome(page, 0.2, ["gap1.distance", "gap2.distance"])).toEqual([
    expect.closeTo(1.6, 4),
    expect.closeTo(2.3 - fall, 2),
  ]);
  await paint(page, "v", [700, 460]);
  await expect(inspectorOf(page).getByLabel("Name", { exact: true })).toHaveValue("gap2");
  await paint(page, "x", [720, 320]);
  expect((await saved(page)).scene.parts.map(({ type }) => type)).toEqual(["ground", "body", "ground"]);
});
