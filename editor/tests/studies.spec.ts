import type { Page } from "@playwright/test";
import { openExample, visit } from "./files";
import { analyse, choose, hanging } from "./hanging";
import { expect, expectAccessible, inRoot, test } from "./page";
import { openEmptyPage, paint, saved } from "./painter";
import { phone } from "./phone";
import { button, downloaded } from "./playing";

const cell = async (page: Page, row: string, column: number): Promise<number> =>
  Number.parseFloat(
    await page
      .getByRole("row")
      .filter({ has: page.getByRole("rowheader", { name: row, exact: true }) })
      .getByRole("cell")
      .nth(column)
      .innerText(),
  );

const chooseInput = (page: Page, label: string) => page.getByRole("combobox", { name: "Input" }).selectOption(label);

test("a box on upright springs is said to topple, and can be held", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "b", [540, 360], [740, 420]);
  await paint(page, "s", [560, 600], [560, 410]);
  await paint(page, "s", [720, 600], [720, 410]);
  await button(page, "Analyse").click();
  await button(page, "Settle").click();
  const result = page.getByRole("region", { name: "Analysis" }).getByRole("status");
  await expect(result).toContainText(/unstable as drawn: \w+ toppled to the (left|right)/);
  await page.getByRole("button", { name: "Hold it upright" }).click();
  await expect(result).toHaveText(/^\w+ moved [\d.]+ mm/);
  const box = (await saved(page)).scene.parts[1];
  expect(box.lock).toContain("x");
  expect(box.position[1]).toBeGreaterThan(1.5);
});

test("a plank that floats on end is said to roll over, and one that drops askew is not", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "Shift+W", [600, 350]);
  await paint(page, "b", [600, 250], [640, 450]);
  await button(page, "Analyse").click();
  await button(page, "Settle").click();
  const result = page.getByRole("region", { name: "Analysis" }).getByRole("status");
  await expect(result).toContainText(/unstable as drawn: box1 rolled over [-\w]*clockwise\.box1 turned 90°/);
  await button(page, "Hold it upright: lock angle").click();
  await expect(result).not.toContainText("unstable");
  expect((await saved(page)).scene.parts.at(-1)).toMatchObject({ lock: ["angle"] });

  const plank = { type: "body", id: "plank", mass: 1, position: [0, 2], angle: 0.5, shape: { box: [2, 0.2] } };
  await analyse(page, { hooke: 2, gravity: [0, -9.81], parts: [{ type: "ground" }, plank] }, "Settle");
  await expect(result).toHaveText("plank moved 1.9 m and turned 28.6°.");
});

const strut = [
  { type: "particle", id: "tip", mass: 1, position: [1, 0] },
  { type: "rod", a: [0, 0], b: "tip" },
];
const pushed = [...strut, { type: "force", on: "tip", force: [-5, 0] }];
const squeezed = [
  strut[0],
  ...[0, 2].map((x) => ({ type: "spring", a: [x, 0], b: "tip", stiffness: 50, rest_length: 1.3 })),
];
for (const [name, scene, fall] of [
  ["a strut that is pushed end on", { parts: pushed }, "swung right over"],
  ["a strut that stands against gravity", { parts: strut, gravity: [-9.81, 0] }, "swung right over"],
  ["a mass between squeezed springs", { parts: squeezed }, "gave way upward"],
  ["a light mass between squeezed springs", { parts: squeezed, gravity: [0, -0.1] }, "gave way downward"],
] as const)
  test(`${name} is said to be unstable, and can be held`, async ({ page }) => {
    await analyse(page, { hooke: 2, ...scene }, "Settle");
    const result = page.getByRole("region", { name: "Analysis" }).getByRole("status");
    await expect(result).toContainText(`unstable as drawn: tip ${fall}.`);
    await page.getByRole("button", { name: /^Hold it \w+: lock y$/ }).click();
    await expect(result).toHaveText("Nothing moved.");
  });

test("a strut that is pulled round, or a weight that sags, is not called unstable", async ({ page }) => {
  const result = page.getByRole("region", { name: "Analysis" }).getByRole("status");
  await analyse(page, { hooke: 2, parts: [...strut, { type: "force", on: "tip", force: [0, 5] }] }, "Settle");
  await expect(result).toHaveText("tip moved 1.41 m.");
  await analyse(page, hanging, "Settle");
  await expect(result).toHaveText("bob moved 98.1 mm.");
});

test("a pendulum that swings down is not called unstable", async ({ page }) => {
  const parts = [
    { type: "particle", id: "bob", mass: 1, position: [0.6, -0.8] },
    { type: "rod", a: [0, 0], b: "bob" },
  ];
  await analyse(page, { hooke: 2, gravity: [0, -9.81], parts }, "Settle");
  await expect(page.getByRole("region", { name: "Analysis" }).getByRole("status")).toHaveText("bob moved 632 mm.");
});

test("shaking the ground gives the textbook's transmissibility", async ({ page }) => {
  await analyse(page, { ...hanging, record: ["bob.ax"] }, "Response");
  await chooseInput(page, "Shake the ground and all fixed points along x");
  await expect(page.getByText(/bob\.ax is greatest near 1\.5\d Hz: 10\.1$/)).toBeVisible();
  const rows = await downloaded(page, "Export the response");
  for (const [row, hertz] of rows.frequency_hz.entries()) {
    const rate = 2 * Math.PI * hertz;
    const exact = Math.hypot(200, 2 * rate) / Math.hypot(200 - 2 * rate ** 2, 2 * rate);
    expect(rows["bob.ax.magnitude"][row] / exact).toBeCloseTo(1, 5);
  }
});

test("the trebuchet's response opens on a pair that responds, and rounding error is no peak", async ({ page }) => {
  await visit(page);
  await openExample(page, "trebuchet");
  await button(page, "Analyse").click();
  await button(page, "Response").click();
  await expect(page.getByText(/is greatest near 0\.\d+ Hz: [\d.]+ m\/N/)).toBeVisible();
  await chooseInput(page, "Push stone along y");
  await button(page, "Add an output").click();
  await page.getByRole("button", { name: "stone.y m", exact: true }).click();
  await expect(page.getByText("stone.y does not respond to this input")).toBeVisible();
  for (const input of ["Push stone along x", "Shake the ground and all fixed points along x"]) {
    await chooseInput(page, input);
    await expect(page.getByText(/stone\.x is greatest/)).toBeVisible();
    await expect(page.getByText("stone.y does not respond to this input")).toBeVisible();
  }
  await chooseInput(page, "Push stone along y");
  await expect(page.getByText(/stone\.[xy] does not respond/)).toHaveCount(2);
});

test("a tiny gain is a response if the scene is that stiff and heavy", async ({ page }) => {
  const parts = hanging.parts.with(0, { ...hanging.parts[0], mass: 2e18 });
  await analyse(page, { ...hanging, parameters: { k: 2e20, c: 2e18, push: 0 }, parts }, "Response");
  await chooseInput(page, "Push bob along x");
  await expect(page.getByText(/bob\.x is greatest near 1\.5\d Hz: 5(\.0\d)?e−20 m\/N$/)).toBeVisible();
});

test("an undamped peak is given as a lower bound", async ({ page }) => {
  await analyse(page, { ...hanging, parameters: { ...hanging.parameters, c: 0 } }, "Response");
  await expect(page.getByText(/greatest near 1\.(59|6) Hz: .* or more/)).toBeVisible();
});

test("random vibration has the level of white noise, from a band or a file", async ({ page }) => {
  await analyse(page, hanging, "Random");
  // The variance is G/4kc for a density G, of which 4% lies under 0.1 Hz divided by Q.
  const levelFor = (density: number, lowest: number) => Math.sqrt(density * (1 / (4 * 200 * 2) - lowest / 200 ** 2));
  expect((await cell(page, "bob.x", 0)) / levelFor(1 / 99.9, 0.1)).toBeCloseTo(1, 3);
  await expectAccessible(page);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose a spectrum").click();
  const buffer = Buffer.from("Frequency (Hz),PSD (N^2/Hz)\n0.01,4\n200,4\n");
  await (await chooser).setFiles({ name: "psd.csv", mimeType: "text/csv", buffer });
  await expect.poll(async () => (await cell(page, "bob.x", 0)) / levelFor(4, 0.01)).toBeCloseTo(1, 3);
});

test("a logarithmic plot of very small numbers is drawn at once", async ({ page }) => {
  await analyse(page, hanging, "Random");
  await page.getByLabel("Level, rms").fill("1e-12");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /^bob\.x 2\.\d+e−15/ })).toBeVisible({ timeout: 5000 });
  await button(page, "Close").click({ timeout: 5000 });
});

test("optimising finds the softest spring that sags little enough, and applies it", async ({ page }) => {
  await analyse(page, hanging, "Optimise");
  await page.getByRole("group", { name: "Goal" }).getByLabel("Measure").selectOption("frequency");
  await button(page, "Add a condition").click();
  const condition = page.getByRole("group", { name: "Condition 1" });
  await condition.getByLabel("Measure").selectOption("static");
  await condition.getByLabel("Relation").selectOption(">=");
  await condition.getByLabel("Limit").fill("-1050 mm");
  await button(page, "Search").click();
  expect(await cell(page, "k", 0)).toBeCloseTo((2 * 9.81) / 0.05, 1);
  await expectAccessible(page);
  await button(page, "Apply the values").click();
  expect((await saved(page)).scene.parameters.k.value).toMatch(/^392\.4\d* N\/m$/);
});

test.describe("on a touch screen", () => {
  test.use(phone);

  test("the classroom's data show before the fit, which starts at the first tap", async ({ page }) => {
    await visit(page);
    await openExample(page, "classroom-spring");
    await button(page, "Analyse").tap();
    await button(page, "Fit a CSV").tap();
    await choose(page, inRoot("examples/classroom-spring.csv"));
    await expect(page.getByRole("img", { name: /Plot of Linear Acceleration.*before fitting/ })).toBeVisible();
    await page.locator("dialog .u-over").tap({ position: { x: 30, y: 50 } });
    const start = page.getByLabel("The scene starts at (s)");
    await expect(start).toHaveValue(/^\d\.\d+$/);
    await page.getByRole("checkbox", { name: "pull", exact: true }).tap();
    await page.getByLabel("Time to use (s)").tap();
    await page.keyboard.type("1");
    await button(page, "Fit").tap();
    await expect(page.getByRole("row", { name: /^pull / })).toBeVisible();
  });
});
