// What a stroke takes hold of. A metre is 100 pixels, and the origin is on the ground, at (640, 600).

import type { Page } from "@playwright/test";
import { paste } from "./files";
import { expect, test } from "./page";
import { colourAt, openEmptyPage, outcome, type Pixel, paint, partsOf, results, saved, stroke } from "./painter";
import { button, passTime } from "./playing";

test.beforeEach(({ page }) => openEmptyPage(page));

async function isAccented(page: Page, pixel: Pixel): Promise<boolean> {
  const [red, green, blue] = await colourAt(page, pixel);
  return blue > 180 && red < 130 && green < 130;
}

test("ends on cliffs, ramps and ceilings are fixed there", async ({ page }) => {
  await paint(page, "8", [250, 400], [440, 400], [440, 600]);
  await paint(page, "8", [1030, 400], [840, 400], [840, 600]);
  await page.keyboard.press("2");
  await page.mouse.move(436, 402);
  expect(await isAccented(page, [429, 412]), "a bracket shows").toBe(true);
  await stroke(page, [436, 402], [844, 402]);
  await paint(page, "c", [640, 360]);
  await paint(page, "g", [500, 180], [800, 180]);
  await paint(page, "i", [700, 186], [700, 260]);
  const { bar1, rod1 } = await partsOf(page);
  expect([bar1.a, rod1.a]).toEqual([
    [-2, 2],
    [0.6, 4.2],
  ]);
  const [ball, bob] = await outcome(page, 1.5, ["ball1.y", "mass1.y"]);
  expect([ball, bob]).toEqual([expect.closeTo(2.38, 1), expect.closeTo(3.4, 3)]);
});

for (const [label, key] of Object.entries({ truss: "2", rope: "1", chain: "k" }))
  test(`a ${label} between two boxes carries a ball`, async ({ page }) => {
    await paint(page, "b", [300, 400], [500, 600]);
    await paint(page, "b", [780, 400], [980, 600]);
    await paint(page, key, [470, 402], [810, 402]);
    await paint(page, "c", [640, 350], [665, 350]);
    expect((await outcome(page, 2, ["ball1.y"]))[0]).toBeGreaterThan(1.4);
  });

test("a rope between two boxes hangs on a wheel", async ({ page }) => {
  await paint(page, "c", [640, 260], [690, 260]);
  await paint(page, "j", [640, 260]);
  for (const x of [560, 680]) await paint(page, "b", [x, 400], [x + 40, 440]);
  await paint(page, "1", [580, 420], [580, 250], [605, 208], [640, 198], [675, 208], [700, 250], [700, 420]);
  for (const height of await outcome(page, 2, ["box1.y", "box2.y"])) expect(height).toBeGreaterThan(1.4);
});

test("a pulley's cord adds a wheel at a bend, and wraps one that is there", async ({ page }) => {
  await paint(page, "b", [440, 420], [510, 480]);
  await paint(page, "b", [760, 500], [800, 540]);
  await paint(page, "c", [740, 200], [780, 200]);
  await paint(page, "j", [740, 200]);
  await paint(page, "9", [475, 450], [475, 160], [780, 160], [780, 520]);
  const { cord1, pulley1, ball1, box1, box2 } = await partsOf(page);
  expect(cord1.via).toEqual(["pulley1", "ball1"].map((round) => ({ round, clockwise: true })));
  const inertia = box1.mass + box2.mass + (pulley1.mass + ball1.mass) / 2;
  const [speed] = await outcome(page, 0.5, ["box2.vy"]);
  expect(speed).toBeCloseTo((0.5 * 9.81 * (box1.mass - box2.mass)) / inertia, 1);
  await paint(page, "v", [640, 160]);
  await stroke(page, [780, 498], [900, 600]);
  expect((await partsOf(page)).cord1.b).toEqual([2.6, 0]);
});

test("a cord whose length is written keeps its slack when its pulley is resized", async ({ page }) => {
  const weight = (id, x) => ({ type: "particle", id, mass: 1, position: [x, 1] });
  const parts = [
    { type: "body", id: "disc", mass: 1, position: [0, 3], shape: { circle: 0.5 } },
    weight("left", -0.5),
    weight("right", 0.5),
    { type: "string", id: "cord", a: "left", b: "right", via: [{ round: "disc", clockwise: true }], length: 6 },
  ];
  await paste(page, JSON.stringify({ hooke: 2, parts }));
  const [x, y] = (await partsOf(page)).disc.position.map((metres) => 100 * metres);
  await page.keyboard.press("Escape");
  await paint(page, "v", [640 + x, 600 - y]);
  await stroke(page, [690 + x, 600 - y], [740 + x, 600 - y]);
  const { disc, cord } = await partsOf(page);
  expect(disc.shape.circle).toBe(1);
  // Each leg is a tangent from a weight, √4.25 from the hub, and the wrap is the rest of the way round.
  const wrap = 2 * (Math.PI - Math.atan(0.25) - Math.acos(1 / Math.sqrt(4.25)));
  expect(cord.length - (2 * Math.sqrt(3.25) + wrap)).toBeCloseTo(6 - (4 + Math.PI / 2), 6);
});

test("a body's axes, edges and corners come before the grid", async ({ page }) => {
  await paint(page, "b", [610, 450], [660, 600]);
  await paint(page, "r", [635, 590]);
  const [height, angle] = await outcome(page, 3, ["box1.y", "box1.angle"], "--set", "throttle=1");
  expect([height > 30, angle]).toEqual([true, expect.closeTo(0, 6)]);
  await paint(page, "i", [657, 454], [800, 400]);
  await paint(page, "i", [606, 528], [500, 400]);
  const { rod1, rod2 } = await partsOf(page);
  expect([rod1.a.at, rod2.a.at]).toEqual([
    [0.25, 0.75],
    [-0.25, 0],
  ]);
});

test("a near miss shows its box and attaches to it, and the guide waits for one that is wide", async ({ page }) => {
  await button(page, "Build a rocket car").click();
  const coach = page.locator(".coach");
  await stroke(page, [540, 440], [740, 490]);
  await page.mouse.move(400, 300);
  expect(await isAccented(page, [700, 440])).toBe(false);
  await page.mouse.move(560, 498);
  expect(await isAccented(page, [700, 440])).toBe(true);
  await stroke(page, [560, 498]);
  await stroke(page, [850, 500]);
  await expect(coach).toContainText("That missed the box");
  await page.keyboard.press("Control+z");

  await button(page, "Play").click();
  await button(page, "Reset").click();
  // The second click of this must not paint the next step's rocket.
  await page.mouse.dblclick(720, 508);
  await expect(coach).toContainText("for a rocket");
  await stroke(page, [532, 465]);
  const { axle1, axle2, rocket1 } = await partsOf(page);
  expect([axle1.a.node, axle2.a.node, rocket1.on]).toEqual(["box1", "box1", { node: "box1", at: [-1, 0] }]);

  await paint(page, "v", [640, 450]);
  const before = (await saved(page)).scene.parts;
  await page.keyboard.down("ArrowUp");
  await passTime(page, 0.6);
  await page.keyboard.up("ArrowUp");
  expect((await results(page))["box1.x"].at(-1)).toBeGreaterThan(0.5);
  expect((await saved(page)).scene.parts).toEqual(before);
});

test("a double click paints once, and a duplicate lies clear of its original", async ({ page }) => {
  await paint(page, "b", [440, 400], [640, 460]);
  for (const key of ["w", "r"]) {
    await page.keyboard.press(key);
    await page.mouse.dblclick(470, 450);
  }
  expect(Object.keys(await partsOf(page))).toEqual(["ground", "box1", "wheel1", "axle1", "rocket1"]);
  await paint(page, "v", [600, 420]);
  await button(page, "Duplicate").click();
  expect((await partsOf(page)).box2.position).toEqual([1.3, 1.7]);
});

test("a motor is drawn at its pivot", async ({ page }) => {
  await paint(page, "b", [500, 280], [800, 320]);
  const plain = await colourAt(page, [650, 309]);
  await paint(page, "6", [520, 300]);
  await page.keyboard.press("Escape");
  expect([await colourAt(page, [650, 309]), await colourAt(page, [520, 290])]).toEqual([plain, [255, 197, 61]]);
});

test("undoing a cut during a run brings the rod back at its own length", async ({ page }) => {
  await paint(page, "a", [640, 200]);
  await paint(page, "i", [640, 200], [640, 300]);
  await button(page, "Play").click();
  await passTime(page, 0.1);
  await paint(page, "x", [600, 250], [680, 250]);
  await passTime(page, 0.6);
  await button(page, "Undo").click();
  await passTime(page, 0.2);
  expect((await results(page))["mass1.y"].at(-1)).toBeCloseTo(3, 4);
});

for (const [name, ends] of Object.entries({ short: [610, 660], "very short": [620, 650] }))
  test(`a ${name} chain catches what falls on it`, async ({ page }) => {
    await paint(page, "g", [ends[0] - 100, 400], [ends[0], 400]);
    await paint(page, "g", [ends[1], 400], [ends[1] + 100, 400]);
    await paint(page, "k", [ends[0], 400], [ends[1], 400]);
    await paint(page, "m", [640, 340]);
    await expect(page.locator(".toast")).toHaveCount(0);
    expect((await outcome(page, 2, ["mass1.y"]))[0]).toBeGreaterThan(1.9);
  });

test("a chain from a wheel's hub is solid beyond the rim", async ({ page }) => {
  await paint(page, "w", [440, 400], [500, 400]);
  await paint(page, "j", [440, 400]);
  await paint(page, "a", [840, 400]);
  await paint(page, "k", [440, 400], [840, 400]);
  await paint(page, "c", [670, 340], [700, 340]);
  await expect(page.locator(".toast")).toHaveCount(0);
  const [height, spin] = await outcome(page, 3, ["ball1.y", "wheel1.angle"]);
  expect(height).toBeGreaterThan(1.2);
  expect(spin, "the chain does not rub on the wheel").toBeCloseTo(0, 3);
});

test("a bracket on a cliff lies in the rock, and one on a ceiling above it", async ({ page }) => {
  await paint(page, "8", [200, 400], [430, 400], [440, 600]);
  await paint(page, "8", [840, 600], [850, 400], [1100, 400]);
  await paint(page, "g", [500, 200], [700, 200]);
  const pixels: Pixel[] = [
    [430, 392],
    [424, 406],
    [870, 392],
    [870, 408],
    [600, 192],
  ];
  const colours = async () => {
    await page.mouse.move(100, 100);
    const all = [];
    for (const pixel of pixels) all.push((await colourAt(page, pixel)).join());
    return all;
  };
  const bare = await colours();
  await paint(page, "2", [436, 402], [870, 400]);
  await paint(page, "i", [600, 200], [720, 280]);
  expect((await colours()).map((colour, index) => colour !== bare[index])).toEqual([false, true, false, true, true]);
});
