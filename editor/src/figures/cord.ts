// The path of a cord that is slack, or that runs round pulleys.
import type { Point } from "../draw/camera";
import { arc, fullTurn, heading, normalize, pathLength, polar, span } from "../draw/shapes";
import { clamp } from "../math/vectors";

/**
 * A curve from `a` to `b` that is `slack` longer than the straight line. It hangs toward `down`, and snakes where
 * the line itself nearly points that way, so that it never jumps from one side to the other.
 */
export function sagging(a: Point, b: Point, slack: number, down: Point): Point[] {
  if (!(slack > 0.05)) return [a, b];
  const [alongX, alongY] = normalize([b[0] - a[0], b[1] - a[1]]);
  const steepness = down[0] || down[1] ? alongX * down[0] + alongY * down[1] : 1;
  const steps = 24;
  const curve = (depth: number) =>
    Array.from({ length: steps + 1 }, (_, step): Point => {
      const share = step / steps;
      const hang = depth * 4 * share * (1 - share);
      const snake = hang * 0.9 * steepness ** 41 * (1 - 2 * share);
      return [
        a[0] + (b[0] - a[0]) * share + hang * down[0] - snake * alongY,
        a[1] + (b[1] - a[1]) * share + hang * down[1] + snake * alongX,
      ];
    });
  const length = span(a, b) + slack;
  let [shallow, deep] = [0, length];
  for (let round = 0; round < 11; round++) {
    const middle = (shallow + deep) / 2;
    if (pathLength(curve(middle)) < length) shallow = middle;
    else deep = middle;
  }
  return curve((shallow + deep) / 2);
}

interface PulleyPath {
  /** The straight stretches, and the arcs between them. */
  stretches: [Point, Point][];
  wraps: Point[][];
}

/**
 * A cord through some points, passing on the outside of a wheel at each but the first and the last. `given` radii are
 * positive clockwise, and take the place of `radius`.
 */
export function pulleyPath(
  points: readonly Point[],
  radius: number,
  given: readonly (number | undefined)[] = [],
): PulleyPath {
  // Positive where the cord turns clockwise on the screen.
  const radii = points.map(([x, y], index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after || given[index] !== undefined) return given[index] ?? 0;
    return (x - before[0]) * (after[1] - y) - (y - before[1]) * (after[0] - x) >= 0 ? radius : -radius;
  });
  const normals = points.slice(1).map((to, index) => {
    const lean = Math.asin(clamp((radii[index + 1] - radii[index]) / span(points[index], to) || 0, -1, 1));
    return heading(points[index], to) - lean - Math.PI / 2;
  });
  const stretches = normals.map((normal, index): [Point, Point] => [
    polar(points[index], radii[index], normal),
    polar(points[index + 1], radii[index + 1], normal),
  ]);
  const wraps = normals.slice(1).map((normal, index) => {
    const side = Math.sign(radii[index + 1]);
    const sweep = (((side * (normal - normals[index])) % fullTurn) + fullTurn) % fullTurn;
    // A cord that only grazes a wheel must not be drawn right round it.
    const most = (given[index + 1] === undefined ? 1.75 : 1.99) * Math.PI;
    return arc(points[index + 1], radii[index + 1], normals[index], sweep > most ? 0 : side * sweep);
  });
  return { stretches, wraps };
}
