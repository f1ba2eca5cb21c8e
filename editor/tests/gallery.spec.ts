import { readdirSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { editorAddress, expect, expectAccessible, inRoot, test } from "./page";

const examples = readdirSync(inRoot("examples")).filter((name) => name.endsWith(".json"));

const pixelsOf = (card: Locator) => card.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

/** The share of a thumbnail's pixels that differ from its first. */
const inkOf = (card: Locator) =>
  card.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return pixels.filter((pixel) => pixel !== pixels[0]).length / pixels.length;
  });

test("the gallery shows every example and lesson, plays the one pointed at, and opens it", async ({ page }) => {
  await page.goto(editorAddress);
  await page.getByRole("button", { name: "Gallery", exact: true }).click();
  const gallery = page.getByRole("dialog", { name: "Gallery" });
  await expect(gallery.getByRole("region", { name: "Examples" }).getByRole("button")).toHaveCount(examples.length);
  await expect(gallery.getByRole("region", { name: "Lessons" }).getByRole("button")).toHaveCount(6);
  const drawings = new Set<string>();
  const cards = await gallery.getByRole("region").getByRole("button").all();
  const [first, second] = await Promise.all(cards.slice(0, 2).map((card) => card.boundingBox()));
  expect(second.y, "the cards stand in rows").toBe(first.y);
  for (const card of cards) {
    await card.evaluate((element) => element.scrollIntoView());
    await expect(card).toHaveAccessibleDescription(/\w+ \w+/);
    await expect.poll(() => inkOf(card), { intervals: [50] }).toBeGreaterThan(0.005);
    drawings.add(await pixelsOf(card));
  }
  expect(drawings.size).toBe(cards.length);
  await expectAccessible(page);

  const car = gallery.getByRole("button", { name: "A rocket car" });
  const still = await pixelsOf(car);
  await car.hover();
  await expect.poll(() => pixelsOf(car)).not.toBe(still);
  await car.click();
  await expect(gallery).toBeHidden();
  await expect(page.getByRole("slider", { name: /canopy/ })).toBeVisible();
});

test("on a phone the gallery fits, and draws only what is in sight", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await page.goto(editorAddress);
  await page.getByRole("button", { name: "Gallery", exact: true }).click();
  const cards = page.getByRole("dialog", { name: "Gallery" }).getByRole("region").getByRole("button");
  await expect.poll(() => inkOf(cards.first())).toBeGreaterThan(0);
  expect(await inkOf(cards.last())).toBe(0);
  const { x, width } = await cards.last().boundingBox();
  expect(x).toBeGreaterThanOrEqual(0);
  expect(x + width).toBeLessThanOrEqual(375);
});
