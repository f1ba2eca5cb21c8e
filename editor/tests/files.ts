import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { editorAddress, expect, inRoot } from "./page";

export const inspectorOf = (page: Page) => page.getByRole("complementary", { name: "Inspector" });

export async function visit(page: Page, address = editorAddress): Promise<void> {
  await page.goto(address);
  await expect(inspectorOf(page)).toBeVisible();
}

export async function showTab(page: Page, name: string): Promise<void> {
  await inspectorOf(page)
    .locator("header")
    .getByRole("button", { name: new RegExp(`^${name}`) })
    .click();
}

/** Drops files on the page, by name. An object is written as JSON. */
export async function drop(page: Page, files: Record<string, string | Buffer | object>): Promise<void> {
  const contents = Object.entries(files).map(([name, content]) => {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    return [name, Buffer.from(isRaw ? content : JSON.stringify(content)).toString("base64")];
  });
  await page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of contents)
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, contents);
}

export async function openScene(page: Page, scene: { name: string }): Promise<void> {
  await drop(page, { "scene.json": scene });
  await expect(page).toHaveTitle(`${scene.name} – Hooke`);
}

export async function save(page: Page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("ControlOrMeta+s")]);
  const path = await download.path();
  return { name: download.suggestedFilename(), path, text: readFileSync(path, "utf8") };
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  const box = inspectorOf(page).getByLabel(label, { exact: true });
  await box.fill(text);
  await box.press("Enter");
}

export async function selectPart(page: Page, name: string): Promise<void> {
  await showTab(page, "List");
  await inspectorOf(page).getByRole("list", { name: "Parts" }).getByText(name, { exact: true }).first().click();
}

export const expectOpen = (page: Page, name: string) => expect(page).toHaveTitle(`${name} – Hooke`);

export async function rename(page: Page, name: string): Promise<void> {
  await showTab(page, "Scene");
  await enter(page, "Name", name);
}

export async function fromMenu(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("menu").getByText(name).click();
}

export async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function openExample(page: Page, name: string): Promise<void> {
  const text = readFileSync(inRoot(`examples/${name}.json`), "utf8");
  await drop(page, { [`${name}.json`]: text });
  await expectOpen(page, /"name": "(.*)"/.exec(text)[1]);
}
