import { expect, expectAccessible, test } from "./page";
import { begin, carry, frames, type Point, placeOf } from "./pupil";

test("a weight on an elastic", async ({ page }) => {
  const lesson = await begin(page, "A weight on an elastic");
  const [[left], [right, balance]] = [await placeOf(page, "exact"), await placeOf(page, "balance")];
  const x = (left + right) / 2;
  const sag = balance - (await placeOf(page, "slack above here"))[1];
  await lesson.undone();
  await carry(page, [x, balance], [x, balance + 0.3 * sag]);
  await expect(lesson.readout("Exact solution")).toHaveText("none: in your hand");
  await page.mouse.up();
  await lesson.next();
  await lesson.slide("Mass", 0.5);
  await lesson.next();
  await expect(lesson.readout("Period")).toHaveText("1.40 s");
  await expect(lesson.readout("Largest gap")).toHaveText("under 0.001 mm");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Pause" }).click();
  await frames(page, 10);
  await carry(page, [x, (await placeOf(page, "exact"))[1]], [x, balance - 1.5 * sag]);
  await page.mouse.up();
  await lesson.next();
  await lesson.slide("Damping", 5);
  await expect(lesson.readout("Damping ratio")).toHaveText("1.12");
  const offBalance = async () => Math.abs((await placeOf(page, "exact"))[1] - (balance + sag));
  await expect.poll(async () => (await offBalance()) + (await offBalance())).toBeLessThan(2);
  await carry(page, [x, balance + sag], [x, balance + 1.8 * sag]);
  await page.mouse.up();
  await lesson.done();
  await expect(lesson.readout("Largest gap")).toHaveText("under 0.001 mm");

  await page.reload();
  await lesson.done();
  await lesson.card.getByRole("button", { name: "Next lesson" }).click();
  await expect(lesson.card.getByRole("heading")).toHaveText("Spring scales");
});

test("spring scales", async ({ page }) => {
  const lesson = await begin(page, "Spring scales");
  const [[ruler, zero], [, half]] = [await placeOf(page, "0 cm"), await placeOf(page, "50")];
  const metre = 2 * (half - zero);
  const pan = ruler + 14 + 0.33 * metre;
  const above = zero - 0.15 * metre;
  const move = async (word: string, x: number, y: number) => {
    const from = await placeOf(page, word);
    // From a shelf, the way is sideways first.
    await carry(page, from, from[1] < above ? [x, from[1]] : [from[0], above], [x, above], [x, y]);
    await page.mouse.up();
  };
  const putOn = (word: string) => move(word, pan, zero - 0.08 * metre);
  const answer = async (name: string, mass: number) => {
    await lesson.card.getByLabel(`Mass of ${name}`).fill(mass.toFixed(2));
    await page.keyboard.press("Enter");
  };
  /** Gives the reading that matched, as the pan may still be swinging through it. */
  const squeeze = async (centimetres: number) => {
    let reading = Number.NaN;
    const read = async () => {
      reading = await lesson.number("Squeeze");
      return reading;
    };
    await expect.poll(read).toBeCloseTo(centimetres, 1);
    return reading;
  };

  await putOn("500 g");
  await lesson.next();
  await squeeze((100 * 0.5 * 9.81) / 50);
  await move("500 g", pan - 0.45 * metre, zero + 0.5 * metre);
  await putOn("A");
  const onEarth = await squeeze((100 * 0.82 * 9.81) / 50);
  await answer("A", 0.5);
  await expect(lesson.card.getByText("Too little")).toBeVisible();
  await answer("A", (50 * onEarth) / 100 / 9.81);
  await lesson.next();
  await lesson.card.getByRole("button", { name: "Moon" }).click();
  await lesson.next();
  await squeeze((100 * 0.82 * 1.62) / 50);
  await move("A", pan + 0.335 * metre, zero + 0.5 * metre);
  await putOn("B");
  const onMoon = await squeeze((100 * 1.37 * 1.62) / 50);
  await answer("B", (50 * onMoon) / 100 / 1.62);
  await lesson.done();
});

test("spring, elastic and string", async ({ page }) => {
  const lesson = await begin(page, "Spring, elastic and string");
  const [[first, top], [second]] = [await placeOf(page, "spring"), await placeOf(page, "elastic")];
  const metre = (second - first) / 0.36;
  const at = (column: number, depth: number): Point => [first + 0.36 * column * metre, top + 24 + depth * metre];
  for (const [column, name] of ["spring", "elastic", "string"].entries()) {
    await carry(page, at(column, name === "string" ? 0.4 : 0.498), at(column, 0.3));
    await expect(lesson.card.locator(".nudge", { hasText: name })).toHaveCount(0);
    await page.mouse.move(...at(column, name === "string" ? 0.4 : 0.498), { steps: 4 });
    await frames(page, 10);
    await page.mouse.up();
  }
  await lesson.next();
  await carry(page, at(3, 0.596), at(3, 0.8));
  await lesson.done();
  await page.mouse.up();
  await lesson.next();
  await carry(page, at(1, 0.498), at(1, 0.76));
  await lesson.done();
  await page.mouse.move(...at(1, 0.498), { steps: 4 });
  await frames(page, 10);
  await page.mouse.up();
  await lesson.next();
  await carry(page, at(1, 0.498), at(1, 1));
  await lesson.done();
  await expect(lesson.readout("one elastic")).toHaveText("snapped");
});

test("Euler against the exact motion", async ({ page }) => {
  const lesson = await begin(page, "Euler");
  await lesson.next();
  // The slider's 200 notches span two decades from 1 ms.
  await lesson.slide("Step", 130);
  await lesson.next();
  await lesson.slide("Step", 30);
  await lesson.next();
  const coarse = await lesson.number("Largest error");
  await lesson.slide("Step", 0);
  expect(coarse / (await lesson.number("Largest error"))).toBeCloseTo(2, 1);
  await lesson.slide("Step", 180);
  await lesson.undone();
  await lesson.card.getByRole("button", { name: "Runge-Kutta" }).click();
  await lesson.done();
});

test("a detachable mount", async ({ page }) => {
  const lesson = await begin(page, "A detachable mount");
  await lesson.slide("Ratio ζ", 0.05);
  await lesson.next();
  expect(await lesson.number("Overshoot")).toBe(
    Math.round(100 * Math.exp((-Math.PI * 0.05) / Math.sqrt(1 - 0.05 ** 2))),
  );
  await lesson.slide("Ratio ζ", 1);
  await lesson.next();
  await lesson.slide("Ratio ζ", 2);
  await lesson.next();
  await lesson.card.getByRole("button", { name: "Release" }).click();
  await lesson.done();
  await expect(lesson.readout("force")).toHaveText("0.0 N");
});

test("a gyroscope", async ({ page }) => {
  const lesson = await begin(page, "gyroscope");
  await lesson.next();
  await lesson.slide("Spin ω", 120);
  await lesson.next();
  await lesson.slide("Spin ω", 300);
  await lesson.next();
  const law = (0.5 * 9.81 * 0.05) / (0.0016 * 300);
  expect([await lesson.number("m·g·r"), await lesson.number("It circles at")]).toEqual([
    expect.closeTo(law, 2),
    expect.closeTo(law, 1),
  ]);
  await lesson.slide("Arm r", 0.1);
  await lesson.done();
  expect(await lesson.number("It circles at")).toBeCloseTo(2 * law, 1);
});
