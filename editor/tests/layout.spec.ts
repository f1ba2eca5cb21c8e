import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { parse } from "jsonc-parser";
import { fromMenu, openScene, showTab, visit } from "./files";
import { expect, inRoot, program, test } from "./page";
import { nextFrames, openEmptyPage, paint } from "./painter";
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

test("every example's plots are whole, and clear of the other panels", async ({ page }) => {
  await visit(page);
  const hasPlots = (file: string) => /"plots":\s*\[\s*\{/.test(readFileSync(inRoot(`examples/${file}`), "utf8"));
  const files = readdirSync(inRoot("examples")).filter((file) => file.endsWith(".json") && hasPlots(file));
  expect(files).toEqual(expect.arrayContaining(["sailing-boat.json", "geared-crank.json"]));
  for (const file of files) {
    const { name, view } = parse(readFileSync(inRoot(`examples/${file}`), "utf8"));
    await openScene(page, { ...slab, name, view: { ...slab.view, plots: view.plots } });
    await expect(page.locator(".plot-card")).toHaveCount(view.plots.length);
    for (const card of await page.locator(".plot-card").all()) await expect(card, file).toBeInViewport({ ratio: 0.99 });
  }
  await visitWith(page, {
    ...slab,
    view: { ...slab.view, plots: ["x", "y", "vx"].map((of) => ({ y: [`slab.${of}`] })) },
  });
  await button(page, "Analyse").click();
  await showTab(page, "Scene");
  await expectClear(page);
});

test("in space, every row of tools and its aids are clear of the inspector", async ({ page }) => {
  await openEmptyPage(page);
  await button(page, "Make it 3-D").click();
  const { x: limit } = await page.getByRole("complementary", { name: "Inspector" }).boundingBox();
  for (const group of await page.locator(".toolbar .tool").all()) {
    await group.click();
    const rights = await page
      .locator(".tray, .hint")
      .evaluateAll((rows) => rows.map((row) => row.getBoundingClientRect().right));
    expect(Math.max(...rights), await group.getAttribute("aria-label")).toBeLessThan(limit);
  }
});

test("a message does not cover the keys", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "w", [600, 500]);
  await paint(page, "j", [300, 300]);
  const bottom = async () => {
    const { y, height } = await page.locator(".toast").boundingBox();
    return y + height;
  };
  await expect.poll(bottom).toBeLessThan((await page.locator(".key-pad").boundingBox()).y);
});

const smallTargets = (page: Page) =>
  page
    .locator(".chrome :is(button, .button, .tab, .step-mark, select, summary, input):visible")
    .evaluateAll((elements) =>
      elements
        .filter((element) => {
          const { width, height } = element.getBoundingClientRect();
          return height < 43.5 || width < 43.5;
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

    test("every tool and every button of a plot suits a finger, and can be reached", async ({ page }) => {
      await openEmptyPage(page);
      for (const group of await page.locator(".toolbar .tool:visible").all()) {
        await expect(group).toBeInViewport({ ratio: 0.99 });
        await group.tap();
        expect(await smallTargets(page)).toEqual([]);
      }
      await openScene(page, { ...slab, name: "Slab" });
      await button(page, "Plots").tap();
      await button(page, "Stop plotting slab.y").tap();
      await expect(button(page, "Stop plotting slab.y")).toBeHidden();
      await button(page, "Knife").tap();
      await expect(button(page, "Knife")).toHaveAttribute("aria-pressed", "true");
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
