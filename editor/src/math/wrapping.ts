import { clamp, distance, minus, type Vector } from "./vectors";

/** A point that a cord runs through, or the centre of a wheel that it wraps counter-clockwise if `rim` is positive. */
export interface Waypoint {
  point: Vector;
  rim?: number;
}

const fullTurn = 2 * Math.PI;

/** The length of a taut cord: its straight stretches, and its arcs on the rims. */
export function wrappedLength(path: readonly Waypoint[]): number {
  let [length, lastHeading] = [0, 0];
  path.slice(1).forEach(({ point, rim = 0 }, index) => {
    const { point: from, rim: fromRim = 0 } = path[index];
    const [apart, [x, y = 0]] = [distance(from, point), minus(point, from)];
    const lean = Math.asin(clamp((rim - fromRim) / apart || 0, -1, 1));
    const heading = Math.atan2(y, x) - lean;
    const sweep = (((Math.sign(fromRim) * (heading - lastHeading)) % fullTurn) + fullTurn) % fullTurn;
    length += apart * Math.cos(lean) + Math.abs(fromRim) * sweep;
    lastHeading = heading;
  });
  return length;
}
