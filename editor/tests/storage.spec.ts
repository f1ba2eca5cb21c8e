import type { Page } from "@playwright/test";
import { expectOpen, fromMenu, inspectorOf, openScene, rename, save, showTab, visit } from "./files";
import { expect, expectAccessible, test } from "./page";
import { openEmptyPage, paint, saved } from "./painter";
import { button } from "./playing";

const tunable = (name: string) => ({
  hooke: 2,
  name,
  parameters: { m: { value: 2, min: 1, max: 9 } },
  parts: [
    { type: "particle", id: "bob", mass: "m" },
    { type: "particle", id: "twin", mass: "m", position: [1, 0] },
  ],
});

/** Recent work stores what is open before it lists anything. */
async function expectStored(page: Page, title: string): Promise<void> {
  await fromMenu(page, "Recent work");
  await expect(page.getByRole("button", { name: new RegExp(`^${title}`) }).first()).toBeVisible();
  await button(page, "Close").click();
}

async function addPlot(page: Page, output: string): Promise<void> {
  await button(page, "Add a plot").click();
  await page.getByLabel("Search the outputs").fill(output);
  await page.keyboard.press("Enter");
  await expect(button(page, `Stop plotting ${output}`)).toBeVisible();
}

async function newTab(page: Page, address?: string): Promise<Page> {
  const tab = await page.context().newPage();
  await visit(tab, address);
  return tab;
}

test("a painted machine outlives any number of edits in another tab, open or closed", async ({ page }) => {
  const closed = await newTab(page);
  await openScene(closed, tunable("Closed"));
  await rename(closed, "Closed, and mine");
  await expectStored(closed, "Closed, and mine");
  await closed.close();
  await visit(page);
  await fromMenu(page, "New");
  await paint(page, "b", [500, 400], [640, 460]);
  await rename(page, "Painted");
  await expectStored(page, "Painted");

  const other = await newTab(page);
  for (let count = 1; count <= 42; count++) {
    await openScene(other, tunable(`Example ${count}`));
    await other.getByRole("slider", { name: "m", exact: true }).fill("5");
  }
  await expectStored(other, "Example 42");
  await page.reload();
  await expectOpen(page, "Painted");
  expect((await saved(page)).scene.parts.map(({ type }) => type)).toEqual(["ground", "body"]);
  await expectStored(page, "Closed, and mine");
});

test("an opened link outlives visits to the gallery, which do not pile up", async ({ page, browser }) => {
  const sender = await browser.newPage();
  await visit(sender);
  await openScene(sender, tunable("Sent"));
  await fromMenu(sender, "Share a link");
  const link = await sender.getByLabel("Link", { exact: true }).inputValue();
  await sender.close();
  await visit(page, link);
  await expectStored(page, "Sent");

  const other = await newTab(page);
  for (let count = 0; count < 7; count++) {
    await other.getByRole("button", { name: "Gallery" }).first().click();
    await other.getByRole("button", { name: "A rocket car", exact: true }).click();
  }
  await expectStored(other, "A rocket car");
  await page.reload();
  await expectOpen(page, "Sent");
  await page.close();
  await fromMenu(other, "Recent work");
  await expect(other.getByRole("button", { name: /^Sent/ })).toBeVisible();
  expect(await other.getByRole("button", { name: /^A rocket car/ }).count()).toBeLessThan(7);
});

test("what a tab has open is neither changed nor deleted by another", async ({ page }) => {
  await visit(page);
  await openScene(page, tunable("Start"));
  await rename(page, "Before");
  await expectStored(page, "Before");
  const other = await newTab(page);
  await expectOpen(other, "Before");
  await rename(page, "After");
  await expectStored(page, "After");
  await other.reload();
  await expectOpen(other, "Before");
  await fromMenu(other, "New");
  await fromMenu(other, "Recent work");
  await expect(other.getByRole("listitem").filter({ hasText: "After" })).toContainText("open in another tab");
});

test("a full storage asks what to give up, and then stores the work", async ({ page }) => {
  await page.addInitScript(() => {
    const { put, delete: remove } = IDBObjectStore.prototype;
    let isFull = true;
    IDBObjectStore.prototype.put = function (value, key) {
      if (isFull && value.scene?.name === "Precious") throw new DOMException("full", "QuotaExceededError");
      return put.call(this, value, key);
    };
    IDBObjectStore.prototype.delete = function (key) {
      const found = this.get(key);
      found.onsuccess = () => {
        isFull &&= found.result?.title !== "Ballast";
      };
      return remove.call(this, key);
    };
  });
  await visit(page);
  await rename(page, "Ballast");
  await expectStored(page, "Ballast");
  await fromMenu(page, "New");
  await rename(page, "Precious");
  await expect(page.getByRole("dialog", { name: /storage is full/ })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Choose what to delete").click();
  await button(page, "Delete Ballast").click();
  await button(page, "Delete for good").click();
  await expect(page.getByRole("button", { name: /^Precious/ })).toBeVisible();
  await expectOpen(await newTab(page), "Precious");
});

test("a plot that is added to resumed work is stored", async ({ page }) => {
  await visit(page);
  await openScene(page, tunable("Start"));
  await rename(page, "Mine");
  await expectStored(page, "Mine");
  const resumed = await newTab(page);
  await button(resumed, "Plots").click();
  await addPlot(resumed, "twin.vy");
  await expectStored(resumed, "Mine");
  await resumed.close();
  await expect(button(await newTab(page), "Stop plotting twin.vy")).toBeVisible();
});

test("undo takes back the edit before a plot, and leaves the plot", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "m", [500, 400]);
  await button(page, "Plots").click();
  await addPlot(page, "mass1.vy");
  await button(page, "Undo").click();
  const { scene } = await saved(page);
  expect([scene.parts.length, scene.view.plots[0]]).toEqual([1, { y: ["mass1.vy"] }]);
});

test("saving or sharing with half-typed JSON asks first", async ({ page }) => {
  await visit(page);
  await openScene(page, tunable("Typed"));
  const before = (await save(page)).text;
  await showTab(page, "JSON");
  const typed = before.replace('"mass":"m"', '"mass":');
  await inspectorOf(page).getByLabel("The scene as JSON").fill(typed);
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByRole("dialog", { name: "The JSON is not finished" })).toContainText("Line 1");
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await button(page, "Save without it").click();
  expect((await download).suggestedFilename()).toBe("scene.json");

  await showTab(page, "Scene");
  await fromMenu(page, "Share a link");
  await button(page, "Go to the JSON").click();
  await expect(inspectorOf(page).getByLabel("The scene as JSON")).toHaveValue(typed);
});
