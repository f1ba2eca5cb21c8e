import { save } from "./files";
import { expect, test } from "./page";
import { stroke } from "./painter";
import { button, timeShown } from "./playing";
import { begin, carry, placeOf } from "./pupil";

test("the mount is released under load though its slider had the focus, and a pull after Reset edits nothing", async ({
  page,
}) => {
  const { card } = await begin(page, "A detachable mount");
  await card.getByRole("button", { name: "Step 4" }).click();
  await card.getByRole("slider", { name: "Ratio ζ" }).click();
  await expect.poll(() => timeShown(page)).toBeGreaterThan(0.6);
  await button(page, "Release").click();
  await expect(card.getByRole("button", { name: "Step 4, done" })).toBeVisible();

  const partsText = async () => (await save(page)).text.split('"view"')[0];
  await button(page, "Drop again").click();
  await button(page, "Reset").click();
  const before = await partsText();
  const [[label, y], [, lower]] = [await placeOf(page, "unloaded"), await placeOf(page, "at rest")];
  const metre = (lower - y) / 0.1962;
  await stroke(page, [label - 0.22 * metre, y], [label - 0.22 * metre, y + 60]);
  await expect(button(page, "Pause")).toBeVisible();
  expect(await partsText()).toBe(before);
});

test("a weight goes straight onto the pan, and its answer is judged as it is typed", async ({ page }) => {
  const { card } = await begin(page, "Spring scales");
  await card.getByRole("button", { name: "Step 2" }).click();
  const [[ruler, zero], [, half]] = [await placeOf(page, "0 cm"), await placeOf(page, "50")];
  const metre = 2 * (half - zero);
  await carry(page, await placeOf(page, "A"), [ruler + 14 + 0.33 * metre, zero - 0.05 * metre]);
  await page.mouse.up();
  await card.getByLabel("Mass of A").click();
  await page.keyboard.type("2");
  await expect(card.getByText("Too much")).toBeVisible();
  await page.keyboard.press("Backspace");
  await page.keyboard.type(".82");
  await expect(card.getByRole("button", { name: "Step 2, done" })).toBeVisible();
});
