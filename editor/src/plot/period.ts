import { countUpTo, extent } from "./numbers";
import type { Curve, Range } from "./types";

/** A crest counts if the curve rises to it and falls from it by this share of its whole range. */
const prominence = 0.05;
/** The share by which the gaps between crests may differ from their mean. */
const regularity = 0.03;

/** The top of the parabola through a row and its neighbours. */
function crestAt({ x, y }: Curve, row: number): number {
  const [before, after] = [x[row] - x[row - 1], x[row + 1] - x[row]];
  const [rise, fall] = [(y[row] - y[row - 1]) / before, (y[row] - y[row + 1]) / after];
  return x[row] - before / 2 + ((before + after) / 2) * (rise / (rise + fall) || 0);
}

/** The time from crest to crest within a range of x; undefined unless there are at least three, evenly spaced. */
export function periodOf(curve: Curve, [start, end]: Range): number | undefined {
  const { x, y } = curve;
  const [from, to] = [Math.max(0, countUpTo(x, start) - 1), countUpTo(x, end)];
  const [low, high] = extent(y, from, to, false, [Infinity, -Infinity]);
  if (!(high - low > 1e-9 * Math.abs(high)) || high - low < 1e-3 * (curve.leastSpan ?? 0)) return undefined;
  const least = prominence * (high - low);
  const crests: number[] = [];
  let [extreme, isRising] = [from, false];
  for (let row = from + 1; row < to; row++) {
    const gain = isRising ? y[row] - y[extreme] : y[extreme] - y[row];
    if (gain > 0 || Number.isNaN(y[extreme])) extreme = row;
    else if (gain < -least) {
      if (isRising) crests.push(crestAt(curve, extreme));
      [extreme, isRising] = [row, !isRising];
    }
  }
  if (crests.length < 3) return undefined;
  const period = (crests[crests.length - 1] - crests[0]) / (crests.length - 1);
  const isEven = crests
    .slice(1)
    .every((crest, index) => Math.abs(crest - crests[index] - period) < regularity * period);
  return isEven ? period : undefined;
}
