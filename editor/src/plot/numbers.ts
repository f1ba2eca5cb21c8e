import type { Range } from "./types";

/** How many of the rising `values` are at most `limit`. */
export function countUpTo(values: ArrayLike<number>, limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For reading, not for keeping: "1.235", "−4.2e−7". */
export function formatNumber(value: number, digits = 4): string {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const text = size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : `${rounded}`;
  return text.replaceAll("-", "−");
}

export const formatUnit = (unit: string): string =>
  unit === "1" ? "" : unit.replaceAll("^2", "²").replaceAll("^3", "³").replaceAll("*", "·");

export const formatQuantity = (value: number, unit = "", digits = 4): string =>
  `${formatNumber(value, digits)} ${formatUnit(unit)}`.trimEnd();

/** The least and greatest of the values that an axis can show, widened from `[low, high]`. */
export function extent(values: ArrayLike<number>, from: number, to: number, isLog: boolean, [low, high]: Range): Range {
  const floor = isLog ? 0 : -Infinity;
  for (let i = from; i < to; i++) {
    const value = values[i];
    if (!(value > floor && value < Infinity)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** A range that is never empty. A `margin` rounds it outward, so that a live plot's axis seldom moves. */
export function paddedRange([low, high]: Range, isLog: boolean, margin: number): Range {
  if (!(low <= high)) return isLog ? [1, 10] : [0, 1];
  if (isLog) {
    const [first, last] = [Math.floor(Math.log10(low) - margin), Math.ceil(Math.log10(high) + margin)];
    return margin > 0 || low === high ? [10 ** first, 10 ** Math.max(last, first + 1)] : [low, high];
  }
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Rounding error is not magnified into a curve.
  if (high - low <= 1e-9 * size || size < 1e-30) {
    const half = size < 1e-30 ? 1 : size / 10;
    return [low - half, high + half];
  }
  if (margin === 0) return [low, high];
  const room = margin * (high - low);
  const grain = 10 ** Math.floor(Math.log10(high - low)) / 4;
  return [Math.floor((low - room) / grain) * grain, Math.ceil((high + room) / grain) * grain];
}

/** The unit of a power spectral density. */
export const perHertz = (unit: string): string =>
  unit === "" || unit === "1" ? "1/Hz" : /^\w+$/.test(unit) ? `${unit}^2/Hz` : `(${unit})^2/Hz`;

export function widenedTo([low, high]: Range, span: number): Range {
  const lack = (span - (high - low)) / 2;
  return lack > 0 && low <= high ? [low - lack, high + lack] : [low, high];
}
