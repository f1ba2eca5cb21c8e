import { expect, test } from "vitest";
import { unwrapped } from "./phase";

const smooth = (phases: number[], magnitudes: number[]) => [...unwrapped(Float64Array.from(phases), magnitudes)];

test("a phase goes on past half a turn", () => {
  expect(smooth([-170, 175, 100], [3, 2, 1])).toEqual([-170, -185, -260]);
});

test("it falls at an undamped resonance, and rises at a notch", () => {
  expect(smooth([0, 180, 180], [5, 9, 2])).toEqual([0, -180, -180]);
  expect(smooth([0, 0, 180, 180, 0, 0, 180], [1, 9, 8, 0.1, 0.2, 7, 6])).toEqual([0, 0, -180, -180, 0, 0, -180]);
});
