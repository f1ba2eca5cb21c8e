import { expect, test } from "vitest";
import { unpack } from "./data";
import { histogram, percentile, sorted, suitsLog, valueAt } from "./series";

const numbers = (...values: number[]) => Float64Array.from(values);

test("numbers are unpacked at each width", () => {
  const text = (stored: ArrayBufferView) => Buffer.from(stored.buffer).toString("base64");
  expect(unpack([0, 7, 2])).toEqual(numbers(7, 7));
  for (const Stored of [Int8Array, Int16Array, Float32Array, Float64Array])
    expect(unpack([Stored.BYTES_PER_ELEMENT, 0.5, text(Stored.from([-3, 100]))])).toEqual(numbers(-1.5, 50));
});

test("a curve is read between its points, and held beyond them", () => {
  const curve = { x: numbers(0, 2, 2, 4), y: numbers(0, 10, 20, 0) };
  expect([-1, 1, 2, 3, 9].map((at) => valueAt(curve, at))).toEqual([0, 5, 20, 10, 0]);
});

test("a histogram counts every run that went through once", () => {
  const values = sorted([...Array.from({ length: 101 }, (_, index) => (index * 37) % 101), Number.NaN]);
  expect(histogram(values).y.reduce((sum, count) => sum + count / 2)).toBe(101);
  expect(percentile(values, 95)).toBe(95);
  expect(histogram(numbers(3, 3)).y).toEqual([0, 2, 2, 0]);
});

test("only levels in ratios get a logarithmic axis", () => {
  expect([suitsLog([1, 10, 100]), suitsLog([1, 50, 100]), suitsLog([0, 1, 100])]).toEqual([true, false, false]);
});
