import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { fromMenu } from "./files";
import { expect, test } from "./page";
import { stroke } from "./painter";
import { magenta, magentaBox } from "./pixels";
import { button, passTime, timeShown, visitWith } from "./playing";

/** The ball starts far to the right of the middle, and the camera follows it. */
const flight = {
  hooke: 2,
  parts: [{ type: "particle", id: "ball", mass: 1, radius: 0.3, velocity: [20, 0], color: magenta }],
  run: { until: 0.4 },
  view: { camera: { centre: [-3.4, 0], size: [8, 4] }, follow: "ball", plots: [], show: { grid: false } },
};

async function finishRun(page: Page): Promise<void> {
  await page.getByRole("combobox", { name: "Speed" }).selectOption("Max");
  await button(page, "Play").click();
  await expect(page.getByText("The run is complete")).toBeVisible();
}

/** Exports a GIF, and measures its first and last frames. `left` is the leftmost magenta, as a share of the width. */
async function exportedGif(page: Page) {
  const arriving = page.waitForEvent("download");
  await fromMenu(page, "Animated GIF…");
  await page.getByLabel("Plays for (s)").fill("0.4");
  await button(page, "Export").click();
  return page.evaluate(
    async (base64) => {
      const data = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const decoder = new ImageDecoder({ data, type: "image/gif" });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const frames = [];
      for (const frameIndex of [0, decoder.tracks.selectedTrack.frameCount - 1]) {
        const { image } = await decoder.decode({ frameIndex });
        const [width, height] = [image.displayWidth, image.displayHeight];
        const context = new OffscreenCanvas(width, height).getContext("2d");
        context.drawImage(image, 0, 0);
        image.close();
        const row = context.getImageData(0, 0, width, height).data;
        let left = Infinity;
        for (let at = 0; at < row.length; at += 4)
          if (row[at] > 180 && row[at + 1] < 70 && row[at + 2] > 180) left = Math.min(left, (at / 4) % width);
        const leftHalf = new Uint32Array(context.getImageData(0, 0.2 * height, width / 2, 0.6 * height).data.buffer);
        frames.push({ left: left / width, shape: height / width, coloursOnTheLeft: new Set(leftHalf).size });
      }
      return frames;
    },
    readFileSync(await (await arriving).path(), "base64"),
  );
}

test("a film and a scrub go back to the view that the run began with", async ({ page }) => {
  await visitWith(page, flight);
  const { left } = await magentaBox(page);
  await finishRun(page);
  const [first] = await exportedGif(page);
  expect(Math.abs(1280 * first.left - left)).toBeLessThan(4);
  const { x, y, width, height } = await page.getByRole("slider", { name: "Time", exact: true }).boundingBox();
  await stroke(page, [x + width - 7, y + height / 2], [x - 20, y + height / 2]);
  await expect.poll(() => timeShown(page)).toBe(0);
  expect(Math.abs((await magentaBox(page)).left - left)).toBeLessThan(2);
});

test("a GIF is the whole canvas, and what moves leaves no track in it", async ({ page }) => {
  const ball = { ...flight.parts[0], velocity: [15, 0], color: "#f0f0f0" };
  const view = { camera: { centre: [3, 0], size: [8, 4] }, plots: [{ y: ["ball.x"] }], show: { grid: false } };
  await visitWith(page, { ...flight, parts: [ball], view });
  await finishRun(page);
  const [first, last] = await exportedGif(page);
  expect(last.shape).toBeCloseTo(800 / 1280, 2);
  expect(first.coloursOnTheLeft).toBeGreaterThan(10);
  expect(last.coloursOnTheLeft).toBe(1);
});

test("the run plays on after a very long GIF is cancelled", async ({ page }) => {
  await visitWith(page, { ...flight, run: { method: "rk4", step: 1e-5, sample: 0.01 } });
  await fromMenu(page, "Animated GIF…");
  await page.getByLabel("To (s)").fill("1e6");
  await button(page, "Export").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Cancel").click();
  await button(page, "Play").click();
  await passTime(page, 0.1);
});

test("a parachute is full in moving air, and lies limp in still air", async ({ page }) => {
  const parts = [
    { type: "particle", id: "car", mass: 1, lock: ["x", "y"] },
    { type: "parachute", on: "car", area: 1, color: magenta },
  ];
  const areaIn = async (wind: number) => {
    await visitWith(page, {
      ...flight,
      parts,
      air: { wind: [wind, 0] },
      view: { camera: { centre: [0, 0], size: [5, 4.5] }, plots: [] },
    });
    await finishRun(page);
    const { left, top, right, bottom } = await magentaBox(page);
    return (right - left) * (bottom - top);
  };
  const [full, limp] = [await areaIn(5), await areaIn(0)];
  expect(full).toBeLessThan(Infinity);
  expect(limp).toBeLessThan(full / 2);
});
