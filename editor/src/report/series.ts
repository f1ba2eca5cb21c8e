// Arithmetic on curves and lists of numbers.
import { countUpTo, formatNumber } from "../plot/numbers";
import type { Points } from "./data";

/** Straight between the points, and held beyond them. */
export function valueAt({ x, y }: Points, at: number): number {
  const after = countUpTo(x, at);
  if (after === 0 || after === x.length) return y[Math.max(0, after - 1)] ?? Number.NaN;
  return y[after - 1] + ((at - x[after - 1]) / (x[after] - x[after - 1])) * (y[after] - y[after - 1]);
}

/** The finite ones, rising. */
export const sorted = (values: ArrayLike<number>): Float64Array =>
  Float64Array.from(values).filter(Number.isFinite).sort();

export const distinct = (values: ArrayLike<number>): number[] => [...new Set(sorted(values))];

/** The index of the value that is largest in size. */
export const largest = (values: Float64Array): number =>
  values.reduce((best, value, index) => (Math.abs(value) > Math.abs(values[best]) ? index : best), 0);

/** Of sorted values, interpolated between them. */
export function percentile(rising: Float64Array, percent: number): number {
  const place = (percent / 100) * (rising.length - 1);
  const [below, above] = [rising[Math.floor(place)], rising[Math.ceil(place)]];
  return below + (place % 1) * (above - below);
}

/** The outline of the bars that count sorted values. */
export function histogram(rising: Float64Array): { x: number[]; y: number[] } {
  if (rising.length === 0) return { x: [], y: [] };
  const [low, high] = [rising[0], rising[rising.length - 1]];
  const bins = high > low ? Math.min(60, Math.ceil(2 * Math.cbrt(rising.length))) : 1;
  const edge = (bin: number): number => (bin === bins ? high : low + ((high - low) * bin) / bins);
  const counts = Array.from(
    { length: bins },
    (_, bin) => countUpTo(rising, edge(bin + 1)) - (bin > 0 ? countUpTo(rising, edge(bin)) : 0),
  );
  return {
    x: counts.flatMap((_, bin) => [edge(bin), edge(bin), edge(bin + 1), edge(bin + 1)]),
    y: counts.flatMap((count) => [0, count, count, 0]),
  };
}

/** Whether rising values are spaced by ratios more than by steps. */
export function suitsLog(rising: ArrayLike<number>): boolean {
  const [first, middle, last] = [rising[0], rising[(rising.length - 1) >> 1], rising[rising.length - 1]];
  return rising.length > 2 && first > 0 && last >= 10 * first && middle < (first + last) / 3;
}

/** Exact if six digits allow; else with the fewest, from three, that tell the levels apart. */
export function labelsOf(levels: number[]): string[] {
  const labels = (digits: number) => levels.map((level) => formatNumber(level, digits));
  if (labels(6).join() === labels(12).join()) return labels(6);
  let digits = 3;
  while (digits < 12 && new Set(labels(digits)).size < levels.length) digits++;
  return labels(digits);
}
