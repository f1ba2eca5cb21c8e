// Paints on the page as a user does.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { save } from "./files";
import { editorAddress, expect } from "./page";
import { button, hookeRun, readTable, type Table } from "./playing";

export type Pixel = [x: number, y: number];

export async function openEmptyPage(page: Page): Promise<void> {
  await page.goto(editorAddress);
  await expect(page.getByRole("button", { name: "Build a rocket car" })).toBeVisible();
  await nextFrames(page);
}

export const nextFrames = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** One point is a click. */
export async function stroke(page: Page, ...[first, ...rest]: Pixel[]): Promise<void> {
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(...point, { steps: 2 });
  await page.mouse.up();
}

/** Chooses a tool by its key, and makes a stroke. */
export async function paint(page: Page, key: string, ...points: Pixel[]): Promise<void> {
  await page.keyboard.press(key);
  await stroke(page, ...points);
}

/** Saves the scene as the user would. */
export async function saved(page: Page) {
  const { path, text } = await save(page);
  return { path, scene: JSON.parse(text) };
}

/** The saved scene's parts, by id. */
export const partsOf = async (page: Page) =>
  Object.fromEntries((await saved(page)).scene.parts.map((part) => [part.id, part]));

/** Runs what is painted on the command line, and gives the outputs' last values. */
export async function outcome(page: Page, until: number, record: string[], ...options: string[]): Promise<number[]> {
  const rows = hookeRun({ ...(await saved(page)).scene, record }, "--until", `${until}`, "--sample", "0.1", ...options);
  return record.map((output) => rows[output].at(-1));
}

/** The colour of one pixel of the canvas. */
export async function colourAt(page: Page, [x, y]: Pixel): Promise<number[]> {
  await nextFrames(page);
  const shot = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    },
    [...shot],
  );
}

/** The rows of the run so far. */
export async function results(page: Page): Promise<Table> {
  await button(page, "Menu").click();
  const item = page.getByRole("menuitem", { name: "Results as CSV" });
  const [download] = await Promise.all([page.waitForEvent("download"), item.click()]);
  return readTable(readFileSync(await download.path(), "utf8"));
}
