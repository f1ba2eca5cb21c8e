// Staged rockets, painted with the Mount tool.

import { expect, test } from "./page";
import { colourAt, openEmptyPage, outcome, paint, partsOf, results, saved, stroke } from "./painter";
import { hookeRun, passTime } from "./playing";

test.beforeEach(({ page }) => openEmptyPage(page));

test("three stages fire in turn, one for each tap, and the camera stays with the last", async ({ page }) => {
  for (const top of [480, 360, 240]) await paint(page, "b", [610, top], [670, top + 120]);
  await paint(page, "r", [640, 590]);
  await paint(page, "z", [640, 500], [640, 460]);
  await paint(page, "z", [640, 340], [640, 380]);
  for (const y of [470, 350]) await paint(page, "r", [640, y]);
  await paint(page, "v", [620, 560], [520, 560]);
  const { scene } = await saved(page);
  expect(scene.parts.filter(({ type }) => type === "body").map(({ position }) => position[0])).toEqual([-1, -1, -1]);
  expect(scene.view.follow).toBe("box3");
  const thrusts = await outcome(
    page,
    0.5,
    ["rocket1.thrust", "rocket2.thrust", "rocket3.thrust"],
    "--set",
    "throttle=1",
  );
  expect(thrusts.map(Math.sign)).toEqual([1, 0, 0]);

  await page.keyboard.down("ArrowUp");
  const gaps = [];
  for (const _ of [1, 2]) {
    await passTime(page, 0.3);
    // Down and up within one frame.
    await page.keyboard.press("Enter");
    await passTime(page, 0.5);
    const rows = await results(page);
    gaps.push([1, 2].map((stage) => rows[`box${stage + 1}.y`].at(-1) - rows[`box${stage}.y`].at(-1) > 1.5));
  }
  expect(gaps).toEqual([
    [true, false],
    [true, true],
  ]);
});

test("a stage turns with its booster", async ({ page }) => {
  await paint(page, "b", [610, 450], [660, 600]);
  await paint(page, "b", [610, 350], [660, 450]);
  await paint(page, "z", [635, 480], [635, 420]);
  await paint(page, "f", [635, 370], [665, 370]);
  const [angle, booster, stage] = await outcome(page, 3, ["box1.angle", "box1.y", "box2.y"]);
  expect([angle, booster, stage]).toEqual([-Math.PI / 2, 0.25, 0.25].map((value) => expect.closeTo(value, 1)));
});

test("the briefest click on the button releases, and a mount painted afterwards holds", async ({ page }) => {
  await paint(page, "a", [540, 200]);
  await paint(page, "z", [540, 200], [540, 300]);
  await page.getByRole("button", { name: /Hold release/ }).click();
  await passTime(page, 1);
  await paint(page, "a", [740, 200]);
  await passTime(page, 0.1);
  await paint(page, "z", [740, 200], [740, 300]);
  await passTime(page, 0.5);
  expect((await results(page))["mass1.y"].at(-1)).toBeLessThan(0.5);
  const background = await colourAt(page, [845, 305]);
  expect(await colourAt(page, [745, 305]), "the new mass hangs").not.toEqual(background);
  await page.getByRole("button", { name: /Hold release/ }).click();
  await expect.poll(() => colourAt(page, [745, 305])).toEqual(background);
});

test("stages of unequal widths are stacked on one line, and fly straight", async ({ page }) => {
  await paint(page, "b", [610, 480], [660, 600]);
  await paint(page, "b", [615, 380], [655, 470]);
  await paint(page, "c", [637, 345], [667, 345]);
  await paint(page, "z", [635, 500], [635, 450]);
  await paint(page, "z", [635, 400], [635, 355]);
  await paint(page, "r", [635, 595]);
  const [x, angle, height] = await outcome(page, 2, ["ball1.x", "box1.angle", "box1.y"], "--set", "throttle=1");
  expect([x, angle]).toEqual([expect.closeTo(-0.05, 4), expect.closeTo(0, 4)]);
  expect(height).toBeGreaterThan(15);

  await page.keyboard.press("b");
  await page.keyboard.down("Alt");
  await stroke(page, [620, 250], [660, 300]);
  await page.keyboard.up("Alt");
  expect((await partsOf(page)).box3.position[0]).toBe(0);
});

test("a clearance between two stages does not tie them together", async ({ page }) => {
  for (const top of [480, 340]) await paint(page, "b", [610, top], [670, top + 120]);
  await paint(page, "Shift+C", [640, 540], [640, 400]);
  await paint(page, "z", [640, 500], [640, 440]);
  for (const y of [590, 450]) await paint(page, "r", [640, y]);
  const thrusts = await outcome(page, 0.5, ["rocket1.thrust", "rocket2.thrust"], "--set", "throttle=1");
  expect(thrusts.map(Math.sign)).toEqual([1, 0]);
});

test("a mount that is painted on a stage whose own has let go holds, until the next press", async ({ page }) => {
  await paint(page, "b", [540, 550], [740, 600]);
  await paint(page, "b", [590, 400], [690, 450]);
  await paint(page, "z", [640, 575], [640, 425]);
  await page.getByRole("button", { name: /Hold release/ }).click();
  await passTime(page, 1.5);
  await paint(page, "z", [640, 525], [640, 350]);
  await passTime(page, 1);
  const [background, mass] = [await colourAt(page, [845, 355]), () => colourAt(page, [645, 355])];
  expect(await mass(), "the new mass is held up").not.toEqual(background);
  await page.keyboard.press("Enter");
  await expect.poll(mass).toEqual(background);

  const { scene } = await saved(page);
  const changes = [...scene.changes, { at: 0.2, set: { release: 1 } }];
  const { held, held2 } = hookeRun({ ...scene, changes, record: ["held", "held2"] }, "--until", "0.5");
  expect([held.at(-1), held2.at(-1)], "from the start, one press drops only the first").toEqual([0, 1]);
});
