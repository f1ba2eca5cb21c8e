import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { fromMenu, showTab } from "./files";
import { expect, inRoot, program, test } from "./page";
import { nextFrames } from "./painter";
import { phone } from "./phone";
import { magenta, magentaBox } from "./pixels";
import { button, visitWith } from "./playing";
import { begin } from "./pupil";

/** A slab that fills the view. */
const slab = {
  hooke: 2,
  parameters: { m: { value: 1, min: 1, max: 2 } },
  parts: [
    { type: "body", id: "slab", mass: "m", shape: { box: [7, 4] }, color: magenta },
    { type: "anchor", render: false },
  ],
  view: { camera: { centre: [0, 0], size: [7.4, 4.4] } },
};

/** No panel covers another, or the machine, or is off the screen. */
async function expectClear(page: Page): Promise<void> {
  await nextFrames(page);
  const machine = await magentaBox(page);
  expect(machine.right - machine.left).toBeGreaterThan(100);
  const panels = await page
    .locator(".chrome .panel:visible")
    .evaluateAll((elements) =>
      elements.map((element) => ({ name: element.className, ...element.getBoundingClientRect().toJSON() })),
    );
  const { width, height } = page.viewportSize();
  expect(panels.filter((box) => box.left < 0 || box.top < 0 || box.right > width || box.bottom > height)).toEqual([]);
  const boxes = [{ name: "the machine", ...machine }, ...panels];
  const clashes = boxes.flatMap((a, index) =>
    boxes
      .slice(index + 1)
      .filter((b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1)
      .map((b) => `${a.name} and ${b.name}`),
  );
  expect(clashes).toEqual([]);
}

async function openEachPanel(page: Page, check: () => Promise<void>): Promise<void> {
  await visitWith(page, slab);
  for (const name of ["Analyse", "Plots"]) {
    await button(page, name).click();
    await check();
  }
  await button(page, "Plots").click();
  await showTab(page, "Scene");
  await check();
}

test("the machine makes way for the panels, and recent work has its picture", async ({ page }) => {
  await openEachPanel(page, () => expectClear(page));
  await fromMenu(page, "Recent work…");
  const middle = await page
    .locator(".recent img")
    .first()
    .evaluate(async (image: HTMLImageElement) => {
      await image.decode();
      const context = new OffscreenCanvas(10, 10).getContext("2d");
      context.drawImage(image, 0, 0, 10, 10);
      return [...context.getImageData(3, 4, 1, 1).data];
    });
  expect(middle).toEqual([255, 0, 255, 255]);
});

/** Ten tools share a row, so they have a finger's height and not its width. */
const smallTargets = (page: Page) =>
  page
    .locator(".chrome :is(.button, .icon-button, .tab, .step-mark, select, summary, input):visible")
    .evaluateAll((elements) =>
      elements
        .filter((element) => {
          const { width, height } = element.getBoundingClientRect();
          return height < 43.5 || (width < 43.5 && !element.matches(".tool"));
        })
        .map((element) => element.ariaLabel ?? element.textContent),
    );

for (const [way, viewport] of Object.entries({ upright: phone.viewport, "on its side": { width: 720, height: 360 } }))
  test.describe(`on a phone held ${way}`, () => {
    test.use({ ...phone, viewport });

    test("panels are clear of the machine and each other, and targets suit a finger", async ({ page }) => {
      await openEachPanel(page, async () => {
        await expectClear(page);
        expect(await smallTargets(page)).toEqual([]);
      });
    });

    test("a lesson's readouts are in sight", async ({ page }) => {
      const { readout } = await begin(page, "A detachable mount");
      await expect(readout("Overshoot")).toBeInViewport({ ratio: 1 });
      expect(await smallTargets(page)).toEqual([]);
    });
  });

test.describe("on a phone", () => {
  test.use(phone);

  test("every column of a report's tables is in sight", async ({ page }) => {
    const file = test.info().outputPath("report.html");
    const scene = inRoot("examples/classroom-spring.json");
    execFileSync(program, ["run", scene, "--until", "1", "--report", file], { stdio: "pipe" });
    await page.goto(pathToFileURL(file).href);
    await page.getByRole("cell", { name: /phone\.ay/ }).tap();
    const rights = await page
      .locator("td")
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    expect(rights.length).toBeGreaterThan(10);
    expect(Math.max(...rights)).toBeLessThan(phone.viewport.width);
  });
});
