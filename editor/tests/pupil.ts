// Takes a lesson as a pupil does.

import type { Page } from "@playwright/test";
import { visit } from "./files";
import { expect } from "./page";

export type Point = [number, number];

/** Opens a lesson, and notes where each word was last written on the canvas: a pupil goes by those too. */
export async function begin(page: Page, title: string) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = {};
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      if (this.canvas.role === "application") window.written[text] = [x, y];
      fillText.call(this, text, x, y);
    };
  });
  await visit(page);
  await page.getByRole("button", { name: "Gallery", exact: true }).click();
  await page.getByRole("region", { name: "Lessons" }).getByRole("button", { name: title }).click();
  const card = page.getByRole("region", { name: "Lesson", exact: true });
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  const readout = (label: string) => card.locator("dt", { hasText: label }).locator("+ dd");
  let step = 1;
  return {
    card,
    readout,
    number: async (label: string) => Number.parseFloat((await readout(label).innerText()).replace("−", "-")),
    slide: async (name: string, position: number) => {
      await card.getByRole("slider", { name }).fill(String(position));
      await card.getByRole("slider", { name }).blur();
    },
    undone: () => expect(card.getByRole("button", { name: `Step ${step}`, exact: true })).toBeVisible(),
    done: () => expect(card.getByRole("button", { name: `Step ${step}, done` })).toBeVisible(),
    async next() {
      await this.done();
      await card.getByRole("button", { name: "Next", exact: true }).click();
      step++;
      await this.undone();
    },
  };
}

export const frames = (page: Page, count: number) =>
  page.evaluate(async (count) => {
    while (count-- > 0) await new Promise(requestAnimationFrame);
  }, count);

export async function placeOf(page: Page, word: string): Promise<Point> {
  await frames(page, 3);
  return (await page.waitForFunction((word) => window.written[word], word)).jsonValue();
}

/** Takes hold at the first point, and is still holding at the last. */
export async function carry(page: Page, first: Point, ...path: Point[]): Promise<void> {
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const point of path) {
    await page.mouse.move(...point, { steps: 8 });
    await frames(page, 6);
  }
}
