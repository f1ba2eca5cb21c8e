import type { Page } from "@playwright/test";
import type { Pixel } from "./painter";

export const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };

/** Playwright's own only taps. */
export async function touchscreen(page: Page) {
  const session = await page.context().newCDPSession(page);
  return (type: "touchStart" | "touchMove" | "touchEnd", fingers: Pixel[] = [], timestamp?: number) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      timestamp,
      touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
    });
}

/** A finger leaves the glass at speed. The time stamps give that speed, however busy the machine is. */
export async function flick(page: Page, [x, y]: Pixel, [right, down]: Pixel): Promise<void> {
  const touch = await touchscreen(page);
  const start = Date.now() / 1000;
  await touch("touchStart", [[x, y]], start);
  for (const share of [0.25, 0.5, 0.75, 1])
    await touch("touchMove", [[x + share * right, y + share * down]], start + 0.04 * share);
  await touch("touchEnd", [], start + 0.05);
}
