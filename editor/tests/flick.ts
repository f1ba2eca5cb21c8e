import type { Page } from "@playwright/test";
import type { Pixel } from "./painter";

export const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };

/** A finger leaves the glass at speed. The time stamps give that speed, however busy the machine is. */
export async function flick(page: Page, [x, y]: Pixel, [right, down]: Pixel): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  for (const [step, type] of (
    ["touchStart", "touchMove", "touchMove", "touchMove", "touchMove", "touchEnd"] as const
  ).entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x: x + (right * step) / 4, y: y + (down * step) / 4 }];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + 0.01 * step });
  }
}
