import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Page } from "@playwright/test";
import { openScene } from "./files";
import { expect, expectAccessible, inRoot, program, test } from "./page";
import { nextFrames, openEmptyPage, type Pixel, paint, partsOf, results, saved, stroke } from "./painter";
import { flick, phone, touchscreen } from "./phone";

// On an empty page a metre is 100 pixels, and the origin is on the ground, at (640, 600).

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const clock = async (page: Page) => Number.parseFloat(await page.getByRole("timer").first().innerText());

function columnsOf(csv: string): Record<string, number[]> {
  const [names, ...rows] = csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return Object.fromEntries(names.map((name, index) => [name, rows.map((row) => Number(row[index]))]));
}

const runFile = (path: string, ...options: string[]) =>
  columnsOf(execFileSync(program, ["run", path, ...options], { encoding: "utf8", stdio: "pipe" }));

async function playFor(page: Page, seconds: number): Promise<number> {
  const until = (await clock(page)) + seconds;
  await expect.poll(() => clock(page), { intervals: [50] }).toBeGreaterThan(until);
  return clock(page);
}

async function hold(page: Page, key: string, seconds: number): Promise<number> {
  await page.keyboard.down(key);
  const end = await playFor(page, seconds);
  await page.keyboard.up(key);
  return end;
}

test("a rocket car is painted from an empty page, and driven", async ({ page }) => {
  await openEmptyPage(page);
  await button(page, "Build a rocket car").click();
  const steps: [string, ...Pixel[]][] = [
    ["box", [540, 490], [740, 540]],
    ["wheels", [560, 535]],
    ["wheels", [720, 535]],
    ["for a rocket", [548, 500]],
    ["for a parachute", [548, 500]],
  ];
  for (const [words, ...points] of steps) {
    await expect(page.locator(".coach")).toContainText(words);
    await stroke(page, ...points);
  }
  await expect(page.locator(".coach")).toContainText("Hold ↑");
  const burnt = await hold(page, "ArrowUp", 1.5);
  const coasted = await playFor(page, 0.5);
  const slowed = await hold(page, "ArrowDown", 1.5);
  await page.keyboard.press("Space");

  const { t, "box1.x": x } = await results(page);
  const speedAt = (time: number) => {
    const row = t.findLastIndex((other) => other <= time);
    return (x[row] - x[row - 1]) / (t[row] - t[row - 1]);
  };
  expect(speedAt(burnt)).toBeGreaterThan(7);
  expect(speedAt(coasted)).toBeGreaterThan(0.9 * speedAt(burnt));
  expect(speedAt(slowed)).toBeLessThan(0.4 * speedAt(coasted));

  const { path } = await saved(page);
  expect(runFile(path, "--until", "2", "--set", "throttle=1")["box1.x"].at(-1)).toBeGreaterThan(10);
});

test("every tool adds to a scene that the command line runs", async ({ page }) => {
  await openEmptyPage(page);
  // biome-ignore format: a table
  const strokes: [string, ...Pixel[]][] = [
    ["b", [360, 200], [480, 240]], ["j", [370, 220]], ["q", [370, 220]],
    ["c", [560, 220], [590, 220]], ["6", [560, 220]],
    ["y", [640, 200], [720, 200], [700, 260], [650, 250]], ["3", [680, 220]],
    ["a", [800, 200]], ["s", [800, 200], [800, 300]], ["d", [800, 200], [800, 300]], ["e", [800, 300], [880, 300]],
    ["i", [880, 300], [940, 240]], ["n", [880, 300]], ["t", [940, 240], [800, 200]], ["u", [800, 300], [940, 240]],
    ["m", [380, 320]], ["4", [380, 320], [460, 320]], ["5", [380, 320], [460, 320]], ["f", [380, 320], [420, 320]],
    ["k", [520, 320], [660, 320]], ["z", [660, 320], [720, 340]], ["7", [720, 340]],
    ["1", [360, 400], [420, 380], [480, 400]], ["2", [540, 400], [700, 400]],
    ["o", [800, 420], [840, 420]], ["l", [880, 380], [980, 430]],
    ["w", [400, 500]], ["r", [500, 500]], ["p", [500, 500]],
    ["g", [580, 520], [700, 580]], ["8", [760, 560], [830, 530], [900, 570]],
    ["Shift+J", [470, 220]], ["Shift+N", [420, 220]], ["Shift+G", [1040, 480], [1130, 480]], ["Shift+W", [300, 580]],
    ["9", [220, 420], [240, 250], [290, 420]], ["Shift+I", [150, 600], [150, 500]], ["Shift+C", [150, 500], [100, 600]],
  ];
  for (const [key, ...points] of strokes) await paint(page, key, ...points);
  await expect(page.locator(".toast")).toHaveCount(0);

  const { path, scene } = await saved(page);
  const modules = readdirSync(inRoot("editor/src/parts"), { recursive: true, encoding: "utf8" });
  const paintable = modules
    .filter(
      (path) => dirname(path) !== "." && /^ {2}tools:/m.test(readFileSync(inRoot(`editor/src/parts/${path}`), "utf8")),
    )
    .map((path) => basename(path, ".ts"));
  expect(new Set(scene.parts.map(({ type }) => type))).toEqual(new Set(paintable));
  expect(
    Object.values(runFile(path, "--until", "2", "--sample", "0.1"))
      .flat()
      .every(Number.isFinite),
  ).toBe(true);
  await page.keyboard.press("Space");
  await playFor(page, 0.5);
});

test("parts are selected, moved, turned, mirrored, copied and deleted, and all of it undone", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "b", [540, 400], [740, 460]);
  await paint(page, "w", [560, 450]);
  const painted = await partsOf(page);

  await paint(page, "v", [680, 420], [730, 370]);
  await page.keyboard.press("Alt+ArrowRight");
  expect((await partsOf(page)).wheel1.position).toEqual([-0.2, 2]);
  await page.keyboard.press("Shift+H");
  expect((await partsOf(page)).wheel1.position).toEqual([1.4, 2]);
  // The handle is above the middle of the box.
  await stroke(page, [700, 322], [800, 380]);
  expect((await partsOf(page)).box1.angle).toBeCloseTo(-Math.PI / 2);

  await stroke(page, [450, 200], [900, 560]);
  await page.keyboard.press("Control+c");
  await page.mouse.move(400, 300);
  await page.keyboard.press("Control+v");
  expect((await partsOf(page)).axle2).toMatchObject({ a: { node: "box2" }, b: "wheel2" });
  await page.keyboard.press("Escape");
  for (const key of ["]", "]", "Delete"]) await page.keyboard.press(key);
  const edited = await partsOf(page);
  expect(Object.keys(edited)).toEqual(["ground", "wheel1", "box2", "wheel2", "axle2"]);

  for (let step = 0; step < 6; step++) await page.keyboard.press("Control+z");
  expect(await partsOf(page)).toEqual(painted);
  for (let step = 0; step < 6; step++) await button(page, "Redo").click();
  expect(await partsOf(page)).toEqual(edited);
});

test("a weight is hooked on and cut off during a run", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "a", [640, 200]);
  await paint(page, "i", [640, 200], [640, 300]);
  await page.keyboard.press("Space");
  await playFor(page, 0.2);
  await paint(page, "t", [640, 300], [640, 420]);
  await playFor(page, 0.3);
  await paint(page, "x", [600, 250], [680, 250]);
  await playFor(page, 1.5);
  await page.keyboard.press("Space");
  expect((await results(page))["mass1.y"].at(-1)).toBeLessThan(0.4);
  expect(Object.keys(await partsOf(page))).toEqual(["ground", "anchor1", "mass1", "mass2", "string1"]);
});

test("in four dimensions painting is refused with the reason, and a drag orbits", async ({ page }) => {
  await openEmptyPage(page);
  const parts = [{ type: "particle", id: "m", mass: 1 }];
  await openScene(page, { hooke: 2, name: "Space", dimensions: 4, parts });
  await expect(button(page, "Springs")).toHaveAttribute("aria-disabled", "true");
  await paint(page, "s", [400, 300], [500, 300]);
  await expect(page.locator(".toast")).toContainText("four dimensions");
  // A nudge goes to the right on the screen, so it tells which way the camera faces.
  for (const key of ["]", "Shift+ArrowRight"]) await page.keyboard.press(key);
  const { m, ...others } = await partsOf(page);
  expect(Math.atan2(m.position[1], m.position[0])).toBeCloseTo(-0.3, 1);
  expect(others).toEqual({});
});

test.describe("on a phone", () => {
  test.use(phone);

  test("the tap after a flick is heard", async ({ page }) => {
    await openEmptyPage(page);
    await button(page, "Bodies").tap();
    await flick(page, [80, 380], [200, 50]);
    await button(page, "Ruler").tap();
    const end = await button(page, "The ruler's end").boundingBox({ timeout: 5000 });
    await flick(page, [end.x + end.width / 2, end.y + end.height / 2], [-150, 50]);
    await button(page, "Undo").tap();
    expect(Object.keys(await partsOf(page))).toEqual(["ground"]);
  });

  test("a swipe from a panel does not leave the page", async ({ page }) => {
    await openEmptyPage(page);
    await flick(page, [80, 380], [200, 0]);
    // The browser goes back once its own animation has ended.
    await page.waitForTimeout(1500);
    expect(page.url()).not.toBe("about:blank");
  });

  test("fingers paint, pinch and drive", async ({ page }) => {
    await openEmptyPage(page);
    const touch = await touchscreen(page);
    async function swipe(from: Pixel[], to: Pixel[]) {
      await touch("touchStart", from);
      await touch("touchMove", to);
      await touch("touchEnd");
      await nextFrames(page);
    }
    await button(page, "Bodies").tap();
    await swipe([[80, 380]], [[280, 430]]);
    await button(page, "Wheels").tap();
    await page.touchscreen.tap(100, 425);
    await page.touchscreen.tap(260, 425);
    await swipe(
      [
        [80, 300],
        [280, 300],
      ],
      [
        [130, 300],
        [230, 300],
      ],
    );
    await button(page, "Bodies").tap();
    await swipe([[100, 250]], [[200, 270]]);
    const { box1, box2, ...others } = await partsOf(page);
    expect([box1.shape.box[0], box2.shape.box[0]]).toEqual([2, 2]);
    expect(Object.keys(others)).toEqual(["ground", "wheel1", "axle1", "wheel2", "axle2"]);
    await button(page, "Undo").tap();

    const pedal = await page.getByRole("button", { name: /Hold right/ }).boundingBox();
    await touch("touchStart", [[pedal.x + 10, pedal.y + 10]]);
    await playFor(page, 2);
    await touch("touchEnd");
    expect((await results(page))["box1.x"].at(-1)).toBeGreaterThan(1);
    for (const control of await page.getByRole("button").all()) {
      const box = await control.boundingBox();
      if (box) expect(box.x >= 0 && box.x + box.width <= 360, await control.innerHTML()).toBe(true);
    }
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the page is accessible in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await openEmptyPage(page);
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await expectAccessible(page);
    await paint(page, "r", [640, 400]);
    await button(page, "Menu").click();
    await expectAccessible(page);
    await page.getByRole("menuitem", { name: "Keys" }).click();
    await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Parachute");
    await expectAccessible(page);
  });
}
