import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Locator, Page } from "@playwright/test";
import { drop, enter, fromMenu, inspectorOf, openScene, save, selectPart } from "./files";
import { expect, expectAccessible, inRoot, program, test } from "./page";
import { magenta } from "./pixels";
import { button, passTime, visitWith } from "./playing";

const everyPart = JSON.parse(readFileSync(inRoot("editor/tests/scenes/every-part-in-space.json"), "utf8"));
const partOf = (scene, id: string) => scene.parts.find((part) => part.id === id);
const saved = async (page: Page) => JSON.parse((await save(page)).text);
/** Its centre stays where it is, so only its turning can change the picture. */
const hinged = (fields: object) => ({
  hooke: 2,
  dimensions: 3,
  parts: [
    { type: "body", id: "vane", mass: 1, shape: { box: [1, 0.5, 0.1] }, ...fields },
    { type: "hinge", b: "vane", axis: [0, 1, 0], stiffness: 1, render: false },
  ],
  run: { until: 1 },
});

async function openReport(page: Page, command: string, scene: object): Promise<void> {
  const [file, report] = ["scene.json", "report.html"].map((name) => test.info().outputPath(name));
  writeFileSync(file, JSON.stringify(scene));
  execFileSync(program, [command, file, "--out", "/dev/null", "--report", report], { stdio: "pipe" });
  await page.goto(pathToFileURL(report).href);
}

/** How many rows of a canvas, or of an image's bytes, have some magenta, however it is shaded. */
function magentaRows(page: Page, source: Locator | Buffer): Promise<number> {
  const count = async (given: HTMLCanvasElement | number[]) => {
    const image = Array.isArray(given) ? await createImageBitmap(new Blob([Uint8Array.from(given)])) : given;
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const rows = new Set<number>();
    for (let at = 0; at < data.length; at += 4)
      if (data[at] > 150 && data[at + 1] < 70 && data[at + 2] > 150) rows.add(Math.floor(at / 4 / image.width));
    return rows.size;
  };
  return Buffer.isBuffer(source) ? page.evaluate(count, [...source]) : source.evaluate(count);
}

const heightOn = (page: Page): Promise<number> => magentaRows(page, page.locator("canvas").first());

test("a report shows a body turn in a run and in a mode", async ({ page }) => {
  await openReport(page, "run", hinged({ angular_velocity: [0, 4, 0], color: magenta }));
  await expect.poll(() => heightOn(page)).toBeGreaterThan(20);
  const level = await heightOn(page);
  await page.getByRole("slider", { name: "Time" }).fill("400");
  await expect.poll(() => heightOn(page)).toBeGreaterThan(1.5 * level);

  await openReport(page, "modes", hinged({ color: magenta }));
  const heights = [];
  await expect
    .poll(
      async () => {
        heights.push(await magentaRows(page, page.getByLabel("The mode's shape")));
        return Math.max(...heights) / Math.min(...heights.filter(Boolean));
      },
      { intervals: [50] },
    )
    .toBeGreaterThan(1.2);
});

test("the front, side and top views are true to scale, and near things hide far ones", async ({ page }) => {
  const scene = hinged({ color: magenta });
  const screen = { type: "body", mass: 1, position: [2, 0, 0], shape: { box: [0.1, 1, 1] }, color: "teal" };
  await visitWith(page, {
    ...scene,
    parts: [...scene.parts, screen],
    view: { camera: { centre: [0, 0, 0], size: [6.4, 0.1] } },
  });
  // A metre is 200 pixels.
  for (const [view, metres] of [
    ["Front view", 0.1],
    ["Side view", 0],
    ["Top view", 0.5],
  ] as const) {
    await button(page, view).click();
    await expect.poll(async () => Math.abs((await heightOn(page)) - 200 * metres), { message: view }).toBeLessThan(3);
  }
});

test("a PNG, an SVG and a GIF hold the same view", async ({ page }) => {
  await visitWith(page, hinged({ color: magenta }));
  await expect.poll(() => heightOn(page)).toBeGreaterThan(20);
  const height = await heightOn(page);
  const exported = async (start: () => Promise<void>) => {
    const [download] = await Promise.all([page.waitForEvent("download", { timeout: 100_000 }), start()]);
    return readFileSync(await download.path());
  };
  const png = await exported(() => fromMenu(page, "PNG image"));
  const [, inSvg] = /href="data:image\/png;base64,([^"]*)"/.exec(
    String(await exported(() => fromMenu(page, "SVG drawing"))),
  );
  for (const image of [png, Buffer.from(inSvg, "base64")])
    expect((await magentaRows(page, image)) / height).toBeCloseTo(2, 1);
  await fromMenu(page, "Animated GIF…");
  const gif = await exported(() => page.getByRole("dialog").locator("button[type=submit], .primary").click());
  expect((await magentaRows(page, gif)) / height).toBeCloseTo(900 / 1280, 1);
});

test("without WebGL the page says so, and the plane still works", async ({ page }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind: string, ...rest) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    };
  });
  await visitWith(page, hinged({ color: magenta }));
  await expect(page.locator(".hint")).toContainText("This browser has no WebGL");
  await openScene(page, { hooke: 2, name: "Flat", parts: [{ type: "particle", mass: 1, color: magenta }] });
  await expect(page.locator(".hint")).not.toContainText("WebGL");
  await expect.poll(() => heightOn(page)).toBeGreaterThan(5);
});

test("every part in space has a form that changes nothing by being shown, and plays", async ({ page }) => {
  await visitWith(page, everyPart);
  for (const { id } of everyPart.parts) {
    await selectPart(page, id);
    await expect(inspectorOf(page).getByLabel("Name", { exact: true })).toHaveValue(id);
    await expect(inspectorOf(page).getByRole("alert")).toHaveCount(0);
  }
  expect((await saved(page)).parts).toEqual(everyPart.parts);
  await button(page, "Play").click();
  await passTime(page, 0.2);
});

test("forms edit a list of shapes, an inertia and an orientation, and hide what is planar", async ({ page }) => {
  await visitWith(page, everyPart);
  const panel = inspectorOf(page);
  await selectPart(page, "top");
  await enter(page, "Sphere", "0.2");
  await panel.getByRole("group", { name: "Shape 2" }).getByLabel("Shape", { exact: true }).selectOption("");
  await expect(panel.getByRole("option", { name: "circle" })).toHaveCount(0);
  await expectAccessible(page);

  await selectPart(page, "die");
  await enter(page, "Inertia", "[0.2, 0.2, 0.3]");

  await selectPart(page, "brick");
  await panel.getByText("Place", { exact: true }).click();
  await panel.getByLabel("Orientation", { exact: true }).selectOption("rpy");
  await enter(page, "Rpy z", "0.5");

  const scene = await saved(page);
  const [disc, , knob] = partOf(everyPart, "top").shape;
  expect(partOf(scene, "top").shape).toEqual([disc, { ...knob, sphere: 0.2 }]);
  expect(partOf(scene, "die").inertia).toEqual([0.2, 0.2, 0.3]);
  expect(partOf(scene, "brick").orientation).toEqual({ rpy: [0, 0, 0.5] });
});

test("a hull's file is asked for, and then taken as that hull", async ({ page }) => {
  await visitWith(page, hinged({ shape: { hull: "vane.obj" } }));
  await selectPart(page, "vane");
  await expect(
    inspectorOf(page)
      .getByText(/vane.obj is missing/)
      .first(),
  ).toBeVisible();
  await drop(page, { "vane.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n" });
  await expect(inspectorOf(page).getByRole("alert")).toHaveCount(0);
  await expect(inspectorOf(page).getByLabel("Hull", { exact: true })).toHaveValue("vane.obj");
});

test("a lattice's link that names no type has a spring's form", async ({ page }) => {
  const lattice = { type: "lattice", id: "net", counts: [2, 2, 2], spacing: 1, node_mass: 1, link: { stiffness: 5 } };
  await visitWith(page, { ...hinged({}), parts: [lattice] });
  await selectPart(page, "net");
  const link = inspectorOf(page).getByRole("group", { name: "Link", exact: true });
  await expect(link.getByLabel("Stiffness", { exact: true }).first()).toHaveValue("5");
  await expect(inspectorOf(page).getByRole("alert")).toHaveCount(0);
});

test("a hinge with no limits offers them at once", async ({ page }) => {
  const [vane, hinge] = hinged({}).parts;
  await visitWith(page, { ...hinged({}), parts: [vane, { ...hinge, id: "pivot" }] });
  await selectPart(page, "pivot");
  for (const limit of ["Min", "Max"]) await expect(inspectorOf(page).getByLabel(limit, { exact: true })).toBeVisible();
});
