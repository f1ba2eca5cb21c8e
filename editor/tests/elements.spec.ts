// The tools and handles of hinges, gears, rams, bushings, fins and water.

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
