// Finds things on the canvas by their colour.

import type { Page } from "@playwright/test";
import { nextFrames } from "./painter";

export const magenta = "#ff00ff";

/** The box round all that is magenta; its sides are infinite if nothing is. */
export async function magentaBox(page: Page) {
  await nextFrames(page);
  return page
    .locator("canvas")
    .first()
    .evaluate((canvas: HTMLCanvasElement) => {
      const context = new OffscreenCanvas(canvas.clientWidth, canvas.clientHeight).getContext("2d");
      const { width, height } = context.canvas;
      context.drawImage(canvas, 0, 0, width, height);
      const { data } = context.getImageData(0, 0, width, height);
      let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
      for (let at = 0; at < data.length; at += 4) {
        if (data[at] < 180 || data[at + 1] > 70 || data[at + 2] < 180) continue;
        const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
      }
      return { left, top, right, bottom };
    });
}
