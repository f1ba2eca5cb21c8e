import { clamp, distance, minus, type Vector } from "./vectors";

/** A point that a cord runs through, or the centre of a wheel that it wraps counter-clockwise if `rim` is positive. */
export interface Waypoint {
  point: Vector;
  rim?: number;
}

const fullTurn = 2 * Math.PI;

/** The straight stretches of a taut cord, each with the angle that it has just swept round the wheel at its start. */
export function legsOf(path: readonly Waypoint[]): { length: number; sweep: number }[] {
  let lastHeading = 0;
  return path.slice(1).map(({ point, rim = 0 }, index) => {
    const { point: from, rim: fromRim = 0 } = path[index];
    const [apart, [x, y = 0]] = [distance(from, point), minus(point, from)];
    const lean = Math.asin(clamp((rim - fromRim) / apart || 0, -1, 1));
    const heading = Math.atan2(y, x) - lean;
    const sweep = (((Math.sign(fromRim) * (heading - lastHeading)) % fullTurn) + fullTurn) % fullTurn;
    lastHeading = heading;
    return { length: apart * Math.cos(lean), sweep };
  });
}

/** The length of a taut cord: its straight stretches, and its arcs on the rims. */
export const wrappedLength = (path: readonly Waypoint[]): number =>
  legsOf(path).reduce((sum, { length, sweep }, index) => sum + length + Math.abs(path[index].rim ?? 0) * sweep, 0);

/** How far a path is from having a length, given that it may go several times round one of its wheels. */
function lengthMiss(path: readonly Waypoint[], length: number): number {
  const spare = length - wrappedLength(path);
  const turns = path.flatMap(({ rim }) => (rim && spare > 0 ? fullTurn * Math.abs(rim) : []));
  return Math.min(Math.abs(spare), ...turns.map((turn) => Math.abs(spare - turn * Math.round(spare / turn))));
}

const mostPaths = 512;

/** A path without the wheels that its cord has lifted off, which are told by the cord's true length. */
export function touchedPath<Point extends Waypoint>(path: readonly Point[], length: number): readonly Point[] {
  let best = { path, miss: Infinity };
  // Those with the fewest wheels left out come first.
  const queue = [{ path, first: 1 }];
  for (const { path: tried, first } of queue) {
    const miss = lengthMiss(tried, length);
    if (miss < best.miss) best = { path: tried, miss };
    if (miss < 1e-6 * length) break;
    for (let index = first; index < tried.length - 1 && queue.length < mostPaths; index++)
      if (tried[index].rim) queue.push({ path: tried.toSpliced(index, 1), first: index });
  }
  return best.path;
}
