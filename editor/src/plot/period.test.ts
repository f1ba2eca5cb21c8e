import { expect, test } from "vitest";
import { periodOf } from "./period";

const x = Array.from({ length: 501 }, (_, row) => row / 50);
const periodIn = (f: (t: number) => number, from = 0, to = 10) => periodOf({ label: "", x, y: x.map(f) }, [from, to]);

test("a dying swing has its damped period, between samples too", () => {
  expect(periodIn((t) => 3 + Math.exp(-0.5 * t) * Math.cos(9 * t))).toBeCloseTo((2 * Math.PI) / 9, 3);
});

test("a ramp, a level line and a chirp have none", () => {
  for (const f of [(t: number) => t, () => 1, (t: number) => Math.sin(t * t)]) expect(periodIn(f)).toBeUndefined();
});

test("only the range that is shown counts", () => {
  const f = (t: number) => Math.sin(2 * Math.PI * t * (t < 5 ? 1 : 2));
  expect(periodIn(f)).toBeUndefined();
  expect(periodIn(f, 5.5)).toBeCloseTo(0.5, 3);
});
