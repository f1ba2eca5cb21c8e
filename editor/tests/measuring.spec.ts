import type { Page } from "@playwright/test";
import { drop, enter, expectOpen, inspectorOf, showTab } from "./files";
import { hanging } from "./hanging";
import { expect, test } from "./page";
import { openEmptyPage, paint, saved } from "./painter";
import { button, passTime, visitWith } from "./playing";

async function runsOn(page: Page): Promise<void> {
  await button(page, "Play").click();
  await passTime(page, 0.1);
  await button(page, "Reset").click();
}

const chooseDimensions = (page: Page, count: number) =>
  inspectorOf(page).getByLabel("Dimensions", { exact: true }).selectOption(`${count}`);

async function finishRun(page: Page): Promise<void> {
  await page.getByRole("combobox", { name: "Speed" }).selectOption("Max");
  await button(page, "Play").click();
  await expect(page.getByText("The run is complete")).toBeVisible();
}

test("a new page runs without gravity, and its ground stays a floor", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "m", [500, 400]);
  await showTab(page, "Scene");
  await button(page, "None").click();
  await runsOn(page);
  expect((await saved(page)).scene.parts[0].normal).toEqual([0, 1]);
});

test("a page runs in one dimension, and comes back upright", async ({ page }) => {
  await openEmptyPage(page);
  await showTab(page, "Scene");
  await chooseDimensions(page, 1);
  await runsOn(page);
  await enter(page, "Name", "Edited on the rail");
  await chooseDimensions(page, 2);
  expect((await saved(page)).scene.gravity).toEqual([0, -9.81]);
});

test("masses side by side go onto a level rail, and back as they were", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "m", [500, 400]);
  await paint(page, "m", [700, 300]);
  const { parts, gravity } = (await saved(page)).scene;
  await showTab(page, "Scene");
  await chooseDimensions(page, 1);
  await runsOn(page);
  await chooseDimensions(page, 2);
  expect((await saved(page)).scene).toMatchObject({ parts, gravity });
});

test("outputs follow their axis from an upright rail into the plane", async ({ page }) => {
  await visitWith(page, hanging);
  await showTab(page, "Scene");
  await chooseDimensions(page, 2);
  const { parts, record } = (await saved(page)).scene;
  expect([parts[0].position, record]).toEqual([[0, -1], ["bob.y"]]);
});

test("a plot tells its period, and shows a conserved energy level", async ({ page }) => {
  const view = { plots: [{ y: ["bob.x"] }, { y: ["energy.total"] }] };
  const run = { until: 5, method: "rk4", step: 0.005 };
  await visitWith(page, { ...hanging, parameters: { ...hanging.parameters, c: 0 }, run, view });
  await finishRun(page);
  await expect(page.getByText(/^period /)).toHaveText(["period 0.6283 s"]);
  const rowsOfCurve = await page
    .getByRole("img", { name: /Plot of energy.total/ })
    .locator("canvas")
    .evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const rows = new Set<number>();
      for (let at = 0; at < data.length; at += 4)
        if (data[at + 2] - data[at] > 100 && data[at + 3] > 100) rows.add(Math.floor(at / 4 / canvas.width));
      return rows.size;
    });
  expect(rowsOfCurve).toBeGreaterThan(0);
  expect(rowsOfCurve).toBeLessThan(4);
});

test("the bars have a total, and gravity's keeps its zero when a mass changes", async ({ page }) => {
  const parts = [{ type: "particle", id: "ball", mass: "m", position: [0, 100], lock: ["y"], velocity: [2, 0] }];
  const parameters = { m: { value: 1, min: 1, max: 3 } };
  await visitWith(page, { hooke: 2, gravity: [0, -9.81], parameters, parts, view: { plots: [{ energy: true }] } });
  const bar = (name: string) => page.locator(`.energy-bars .${name} dd`).last();
  await button(page, "Play").click();
  await expect(bar("total")).toHaveText("2 J");
  const slider = page.getByRole("slider", { name: "m", exact: true });
  await slider.click({ position: { x: (await slider.boundingBox()).width - 2, y: 8 } });
  await expect(bar("total")).toHaveText("6 J");
  await expect(bar("gravity")).toHaveText("0 J");
  await expect(bar("supplied")).toHaveText("4 J");
});

test("a height can be searched for, and its plot outlives undo and redo", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "m", [500, 400]);
  await paint(page, "m", [600, 400]);
  await button(page, "Plots").click();
  await button(page, "Add a plot").click();
  await page.keyboard.type("height");
  await page.getByRole("dialog").getByRole("button", { name: "mass1.y m" }).click();
  for (const step of ["Undo", "Redo"]) {
    await button(page, step).click();
    await expect(page.getByRole("img", { name: "Plot of mass1.y against time" })).toBeVisible();
    expect((await saved(page)).scene.parts).toHaveLength(step === "Undo" ? 2 : 3);
  }
});

test("a parameter's box says what is wrong with its unit or its sign", async ({ page }) => {
  await visitWith(page, hanging);
  await showTab(page, "Scene");
  await inspectorOf(page).getByText("Parameters").click();
  const box = inspectorOf(page).getByLabel("k", { exact: true });
  for (const [text, message] of [
    ["2 kg", /coil\.stiffness: .*cannot be converted to N\/m/],
    ["-5", /coil\.stiffness: It is -5/],
  ] as const) {
    await enter(page, "k", text);
    await expect(box).toHaveAccessibleDescription(message);
  }
  await expect(inspectorOf(page).getByLabel("c", { exact: true })).toHaveAttribute("aria-invalid", "false");
});

test("wrongly shaped changes do not stop painting or deleting", async ({ page }) => {
  await openEmptyPage(page);
  for (const [index, changes] of [{ at: 1 }, [null], 3].entries()) {
    await drop(page, { "scene.json": { hooke: 2, name: `Case ${index}`, parts: [], changes } });
    await expectOpen(page, `Case ${index}`);
    await paint(page, "m", [500, 400]);
    await paint(page, "m", [600, 400]);
    await paint(page, "v", [600, 400]);
    await page.keyboard.press("Delete");
    expect((await saved(page)).scene).toMatchObject({ parts: [{ id: "mass1" }], changes });
  }
});

test("a CSV headed a,b is a table, and an OBJ opens with its MTL", async ({ page }) => {
  await openEmptyPage(page);
  const choose = async (files: Record<string, string>) => {
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Menu").click();
    await page.getByRole("menuitem", { name: "Open…" }).click();
    await (await chooser).setFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
  };
  await choose({ "pairs.csv": "a,b\n0,0\n1,2\n2,3\n" });
  await expect(page.getByText("Added the table pairs. Use it")).toBeVisible();
  await choose({ "sail.mtl": "newmtl red\n", "sail.obj": "mtllib sail.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n" });
  await expect(page.getByText("Materials and textures are not used: sail.mtl.")).toBeVisible();
  await expect(page).toHaveTitle(/sail/i);
});

test("the first plot is of the part that the camera follows, and a machine with no source is supplied nothing", async ({
  page,
}) => {
  await openEmptyPage(page);
  await paint(page, "b", [500, 400], [560, 460]);
  await paint(page, "b", [680, 400], [720, 440]);
  await paint(page, "9", [530, 402], [530, 200], [700, 200], [700, 402]);
  await paint(page, "v", [700, 425]);
  await page.keyboard.press("Shift+F");
  await button(page, "Plots").click();
  await expect(button(page, "Stop plotting box2.y")).toBeAttached();
  await button(page, "Play").click();
  await passTime(page, 0.3);
  await expect(page.locator(".energy-bars .supplied dd").last()).toHaveText("0 J");
});
