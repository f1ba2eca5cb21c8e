// The main flows, in Firefox. Every other file is run in Chromium.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { drop, expectOpen, fromMenu, rename, visit } from "./files";
import { analyse, hanging } from "./hanging";
import { expect, inRoot, program, test } from "./page";
import { openEmptyPage, paint } from "./painter";
import { button, hookeRun, passTime, readTable } from "./playing";

/** Playwright hears of no download from a stock Firefox, so this waits for the file itself. */
async function downloaded(name: string, ask: () => Promise<void>): Promise<string> {
  const file = join(test.info().project.use.launchOptions.downloadsPath, name);
  await ask();
  await expect.poll(() => existsSync(file) && readFileSync(file).length, { intervals: [50] }).toBeTruthy();
  const text = readFileSync(file, "latin1");
  rmSync(file);
  return text;
}

const savedParts = async (page: Page) =>
  JSON.parse(await downloaded("a-cart.json", () => page.keyboard.press("ControlOrMeta+s"))).parts;

test("a machine is painted, played, saved, shared and found again", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "b", [500, 500], [700, 540]);
  await paint(page, "w", [530, 530]);
  await paint(page, "w", [670, 530]);
  await button(page, "Play").click();
  await passTime(page, 0.3);
  await button(page, "Reset").click();
  await rename(page, "A cart");
  const parts = await savedParts(page);
  expect(parts.filter(({ type }) => type === "wheel")).toHaveLength(2);
  await page.reload();
  await expectOpen(page, "A cart");
  await fromMenu(page, "Share a link…");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await button(page, "Close").click();
  await rename(page, "Something else");
  await page.goto("about:blank");
  await visit(page, link);
  await expectOpen(page, "A cart");
  expect(await savedParts(page)).toEqual(parts);
});

test("a scene is analysed, run to the program's rows, and filmed", async ({ page }) => {
  const scene = { ...hanging, run: { until: 0.5 } };
  await analyse(page, scene, "Modes");
  await expect(page.getByRole("button", { name: "Mode 1 1.592 Hz" })).toBeVisible();
  await button(page, "Play").click();
  await expect(page.getByText("The run is complete")).toBeVisible();
  const csv = await downloaded("scene.csv", () => button(page, "Export CSV").click());
  const [rows, expected] = [readTable(csv)["bob.x"], hookeRun(scene)["bob.x"]];
  expect(rows).toHaveLength(expected.length);
  for (const [row, x] of expected.entries()) expect(rows[row]).toBeCloseTo(x, 8);
  await fromMenu(page, "Animated GIF…");
  await page.getByLabel("Plays for (s)").fill("0.2");
  expect(await downloaded("scene.gif", () => button(page, "Export").click())).toMatch(/^GIF89a/);
});

test("the longest link opens, and a longer one is not made", async ({ page }) => {
  const share = async (name: string, bytes: number) => {
    await drop(page, { "scene.json": { ...hanging, name, description: randomBytes(bytes).toString("base64") } });
    await expectOpen(page, name);
    await fromMenu(page, "Share a link…");
  };
  await visit(page);
  await share("Long", 735_000);
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  expect(link.length).toBeGreaterThan(980_000);
  await button(page, "Close").click();
  await share("Too long", 800_000);
  await expect(page.getByText("too big for a link")).toBeVisible();
  await page.goto("about:blank");
  await visit(page, link);
  await expectOpen(page, "Long");
});

test("scenes that are written to one page share Recent work, and each tab keeps its own", async ({ page, context }) => {
  const file = test.info().outputPath("editor.html");
  const edit = (name: string) => execFileSync(program, ["edit", inRoot(`examples/${name}.json`), "--out", file]);
  edit("classroom-spring");
  await visit(page, pathToFileURL(file).href);
  await rename(page, "The first");
  await fromMenu(page, "Recent work…");
  await expect(page.getByRole("button", { name: /^The first/ })).toBeVisible();
  edit("trebuchet");
  await page.reload();
  await expectOpen(page, "The first");
  const second = await context.newPage();
  await visit(second, pathToFileURL(file).href);
  await expectOpen(second, "A trebuchet");
  await fromMenu(second, "Recent work…");
  await expect(second.getByRole("button", { name: /^The first/ })).toBeVisible();
});
