import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  drop,
  enter,
  expectOpen,
  fromMenu,
  inspectorOf,
  openScene,
  paste,
  rename,
  save,
  selectPart,
  showTab,
  visit,
} from "./files";
import { editorAddress, expect, expectAccessible, inRoot, program, test } from "./page";

const pushed = (name: string, force: number | string = 0) => ({
  hooke: 2,
  name,
  dimensions: 1,
  parts: [
    { type: "particle", id: "cart", mass: 2 },
    { type: "force", id: "motor", on: "cart", force: [force] },
  ],
  run: { until: 2, sample: 1 },
  record: ["cart.vx"],
});

function finalSpeed(path: string): number {
  return Number(execFileSync(program, ["run", path], { encoding: "utf8", stdio: "pipe" }).trim().split(",").at(-1));
}

test("an opened file is saved with nothing lost", async ({ page }) => {
  const text = readFileSync(inRoot("examples/rocket-car.json"), "utf8");
  const choosing = page.waitForEvent("filechooser");
  await visit(page);
  await fromMenu(page, "Open");
  const chooser = await choosing;
  await chooser.setFiles({ name: "car.json", mimeType: "text/plain", buffer: Buffer.from(`\ufeff${text}`, "utf16le") });
  await expectOpen(page, "A rocket car");
  expect(await save(page)).toMatchObject({ name: "car.json", text });
  await selectPart(page, "car");
  await inspectorOf(page).getByLabel("Mass", { exact: true }).fill("0.31 t");
  expect((await save(page)).text).toBe(text.replace("300 kg", "0.31 t"));
});

test("a dropped table goes into the saved file, which runs on the command line", async ({ page }) => {
  await visit(page);
  await openScene(page, pushed("Cart"));
  await drop(page, { "push.csv": "time;weak;strong\r\n0;1;0\r\n2;1;4,5\r\n" });
  await inspectorOf(page).getByLabel("Column of y").selectOption("strong");
  await expect(inspectorOf(page).getByText("2 points · x 0 to 2 · y 0 to 4.5")).toBeVisible();
  await selectPart(page, "motor");
  await enter(page, "Force x", "push(t)");
  await page.reload();
  await expectOpen(page, "Cart");
  // The impulse is 4.5 N·s, on 2 kg.
  expect(finalSpeed((await save(page)).path)).toBeCloseTo(2.25, 6);
});

test("a share link holds the scene and its files, and spares the work that was there", async ({ page, browser }) => {
  await visit(page);
  await drop(page, { "a.json": { ...pushed("Shared", "push(t)"), tables: { push: { file: "data/push.csv" } } } });
  await expect(page.getByText("This scene also needs data/push.csv")).toBeVisible();
  await drop(page, { "push.csv": "0,3\n2,3\n" });
  await expect(page.getByText("Added data/push.csv")).toBeVisible();
  await fromMenu(page, "Share a link");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await expectAccessible(page);

  const other = await browser.newPage();
  await visit(other);
  await openScene(other, pushed("Mine"));
  await rename(other, "My own work");
  await other.goto("about:blank");
  await visit(other, link);
  await expectOpen(other, "Shared");
  expect(finalSpeed((await save(other)).path)).toBeCloseTo(3, 6);
  await rename(other, "Shared, and edited");
  await other.reload();
  await expectOpen(other, "Shared, and edited");
  await fromMenu(other, "Recent work");
  await other.getByRole("button", { name: /^My own work/ }).click();
  await expectOpen(other, "My own work");
  await paste(other, link);
  await expectOpen(other, "Shared");
  await other.close();
});

test("a bad file or link gives a message and leaves the work alone", async ({ page }) => {
  await visit(page);
  await openScene(page, pushed("Mine"));
  const before = (await save(page)).text;
  const bad = {
    "words.json": ["Dear Sir", /words.json, line 1: .*not JSON/],
    "twice.json": ['{"parts": [],\n"parts": []}', /line 2: .*repeated/],
    "package.json": ["{}", /no list of "parts"/],
    "numbers.json": ['{"parts": [1]}', /must be an object/],
    "future.json": ['{"hooke": 3, "parts": []}', /newer Hooke/],
    "deep.json": ["[".repeat(100_000), /nested more than/],
    "photo.png": [Buffer.of(0x89, 0x50, 0x4e, 0x47, 0, 0), /photo.png: it is not a scene/],
    "prose.csv": ["no numbers here\n", /prose.csv/],
    "torn.zip": ["PK", /Unpack it/],
  };
  for (const [name, [content, message]] of Object.entries(bad)) {
    await drop(page, { [name]: content });
    await expect(page.getByRole("alert").last()).toContainText(message);
  }
  await page.goto(`${editorAddress}#scene=1.999999999999.eJw`);
  await expect(page.getByRole("alert").last()).toContainText("more than 16 MiB");
  await page.goto("about:blank");
  await visit(page, `${editorAddress}#scene=1.200.eJyrVipJrShRsl`);
  await expect(page.getByRole("alert")).toContainText("cut short");
  expect((await save(page)).text).toBe(before);

  const parts = [{ type: "partcle" }, { type: "particle", id: {}, mas: 1 }, { type: 5 }, {}];
  await openScene(page, {
    name: "Mistaken",
    parts,
    changes: 3,
    parameters: [1],
    tables: { a: 1 },
    run: null,
    view: "x",
  });
  await inspectorOf(page)
    .getByRole("button", { name: /Did you mean 'particle'/ })
    .click();
  await inspectorOf(page).getByLabel("Type").selectOption("ground");
  await page.keyboard.press("Escape");
  await showTab(page, "Scene");
  await expect(inspectorOf(page).getByRole("alert").first()).toBeVisible();
});

test("two tabs each keep their own work, however big", async ({ page, context }) => {
  await visit(page);
  await openScene(page, { ...pushed("Start"), view: { ballast: "x".repeat(6e6) } });
  await rename(page, "First");
  await fromMenu(page, "Recent work");
  await expect(page.getByRole("button", { name: /^First/ })).toBeVisible();
  await expectAccessible(page);
  const second = await context.newPage();
  await visit(second);
  await expectOpen(second, "First");
  await rename(second, "Second");
  await fromMenu(second, "Recent work");
  await expect(second.getByRole("button", { name: /^Second/ })).toBeVisible();
  await page.reload();
  await second.reload();
  await expectOpen(page, "First");
  await expectOpen(second, "Second");
});

test("the scene that the program gives is opened once, so a reload keeps the edits", async ({ page }, info) => {
  const data = JSON.stringify({ name: "given.json", text: JSON.stringify(pushed("Given")), files: {} });
  const built = readFileSync(inRoot("build/pages/editor.html"), "utf8");
  writeFileSync(info.outputPath("page.html"), built.replace('id="hooke-data">null', `id="hooke-data">${data}`));
  await visit(page, pathToFileURL(info.outputPath("page.html")).href);
  await expectOpen(page, "Given");
  await rename(page, "Edited");
  await page.reload();
  await expectOpen(page, "Edited");
});

test("work that stopped the last page from starting is not opened unasked", async ({ page }) => {
  await visit(page);
  await rename(page, "Heavy");
  await page.addInitScript(() => localStorage.setItem("hooke.starting", "1"));
  await fromMenu(page, "Recent work");
  await expect(page.getByRole("button", { name: /^Heavy/ })).toBeVisible();
  await page.reload();
  await expect(page.getByText("did not finish opening")).toBeVisible();
  await expect(page).toHaveTitle("Hooke");
  await fromMenu(page, "Recent work");
  await page.getByRole("button", { name: /^Heavy/ }).click();
  await expectOpen(page, "Heavy");
});

for (const [kind, refuse] of Object.entries({
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  forbidden: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["indexedDB", "sessionStorage", "localStorage"]) Object.defineProperty(window, name, { get });
  },
}))
  test(`a ${kind} storage is reported, and leaving asks first`, async ({ page }) => {
    await page.addInitScript(refuse);
    await visit(page);
    await rename(page, "Precious");
    await expect(page.getByText("not autosaved")).toBeVisible();
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept());
    await Promise.all([page.reload(), asked]);
    await expect(inspectorOf(page)).toBeVisible();
    await expect(page).toHaveTitle(kind === "full" ? "Precious – Hooke" : "Hooke");
  });
