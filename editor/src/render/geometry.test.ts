import "../parts";
import { describe, expect, test } from "vitest";
import { railLanes } from "../draw/lanes";
import { Scales } from "../draw/scales";
import { clipped, pathLength, span } from "../draw/shapes";
import type { Picture } from "../engine/picture";
import { helix } from "../figures/coil";
import { pulleyPath, sagging } from "../figures/cord";
import { cross3, dot, moved } from "../math/vectors";
import { touchedPath, wrappedLength } from "../math/wrapping";
import { pointOf } from "../model/geometry";
import { facetsOf } from "./space/skin";

test("a point on a body turns with it, and one in the world does not", () => {
  const picture = {
    layout: { dimensions: 2 },
    frame: { positions: [1, 2], angles: [Math.PI / 2], rotations: [] },
  } as unknown as Picture;
  expect(pointOf(picture, { node: 0, at: [3, 0] })).toEqual([expect.closeTo(1, 12), 5]);
  expect(pointOf(picture, { node: -1, at: [3, 0] })).toEqual([3, 0]);
});

describe("a coil", () => {
  const points = (fields) => helix(fields, (along, across) => [along, across], 200, 10).flat();
  const crests = (fields) =>
    points(fields)
      .filter((point, index, all) => point !== all[index - 1])
      .filter(([, y], index, all) => y > 1e-9 && y > all[index - 1][1] && y >= all[index + 1][1]);

  test("runs from end to end with its turns and its radius", () => {
    expect([points({}).at(0), points({}).at(-1)]).toEqual([
      [0, 0],
      [200, 0],
    ]);
    expect([crests({}).length, crests({ num_windings: 11 }).length]).toEqual([6, 11]);
    expect(crests({})[3][1]).toBeCloseTo(10, 9);
  });

  test("tapers over its end ratio", () => {
    // Crests are a quarter of the way through each of ten turns, and the taper takes a quarter of the length at each end.
    const heights = crests({ num_windings: 10, end_ratio: 0.5, N: 4 }).map(([, y]) => Number(y.toFixed(6)));
    expect(heights).toEqual([1, 5, 9, 10, 10, 10, 10, 10, 7, 3]);
  });

  test("has N points to a turn, and no more than can be seen", () => {
    expect(new Set(points({ N: 5 }).map(([x]) => x.toFixed(6))).size).toBe(6 * 5 + 1);
    expect(points({ N: 10_000, num_windings: 1000 }).length).toBeLessThan(12_000);
  });
});

describe("a cord", () => {
  test("keeps its length when slack, whichever way it lies", () => {
    for (let angle = 0; angle < 6.3; angle += Math.PI / 8) {
      for (const slack of [2, 40, 500]) {
        const points = sagging([0, 0], [100 * Math.cos(angle), 100 * Math.sin(angle)], slack, [0, 1]);
        expect(pathLength(points) / (100 + slack)).toBeCloseTo(1, 2);
      }
    }
  });

  test("sags as the shallow cable does, by √(3·span·slack/8)", () => {
    expect(sagging([0, 0], [400, 0], 2, [0, 1])[12][1]).toBeCloseTo(Math.sqrt(300), 0);
  });

  test("is known by its length to have left some wheels, or to go twice round one", () => {
    const path = [
      { point: [-3, 0] },
      { point: [-1, -0.5], rim: -0.2 },
      { point: [0, 1], rim: -0.2 },
      { point: [1, -0.5], rim: -0.3 },
      { point: [3, 0] },
    ];
    const over = [0, 2, 4].map((index) => path[index]);
    expect(touchedPath(path, 6)).toEqual([path[0], path[4]]);
    expect(touchedPath(path, wrappedLength(over))).toEqual(over);
    expect(touchedPath(over, wrappedLength(over) + 0.4 * Math.PI)).toEqual(over);
  });

  test("goes over a pulley and leaves it along tangents", () => {
    const { stretches, wraps } = pulleyPath(
      [
        [-50, 90],
        [0, 0],
        [50, 90],
      ],
      10,
    );
    expect(span(...stretches[0])).toBeCloseTo(Math.sqrt(50 ** 2 + 90 ** 2 - 10 ** 2), 9);
    expect(span(wraps[0].at(-1), stretches[1][0])).toBeCloseTo(0, 9);
    expect(Math.min(...wraps[0].map(([, y]) => y))).toBeCloseTo(-10, 0);
  });
});

test("links that overlap on a rail never share a lane, nor run through a node", () => {
  const pairs = [
    [0, 1],
    [0, 1],
    [1, 2],
    [0, 2],
    [3, 1],
    [0, 3],
    [2, 3],
  ];
  const { links, reaches } = railLanes([...pairs.keys()], Int32Array.from(pairs.flat()), [0, 1, 2, 3]);
  for (const [link, pair] of pairs.entries()) {
    const [low, high] = pair.toSorted();
    for (const [other, ends] of pairs.slice(0, link).entries()) {
      if (Math.min(...ends) < high && low < Math.max(...ends)) {
        expect(Math.abs(links.get(link) - links.get(other))).toBeGreaterThanOrEqual(1);
      }
    }
    for (let node = low + 1; node < high; node++) {
      const [least, most] = reaches.get(node);
      expect(links.get(link) < least || links.get(link) > most).toBe(true);
    }
  }
});

test("a lattice's skin faces outward and encloses its volume, however coarse it is made", () => {
  for (const counts of [
    [2, 3, 4],
    [90, 41, 7],
  ]) {
    const place = (node) => [
      node % counts[0],
      Math.floor(node / counts[0]) % counts[1],
      Math.floor(node / counts[0] / counts[1]),
    ];
    const facets = facetsOf(counts).map((corners) => corners.map(place));
    // The divergence theorem: the volume is a third of the sum of position · area vector.
    const volume = facets.reduce((sum, [a, b, c, d]) => sum + dot(a, cross3(moved(c, a, -1), moved(d, b, -1))) / 6, 0);
    expect(volume).toBeCloseTo((counts[0] - 1) * (counts[1] - 1) * (counts[2] - 1), 6);
    expect(facets.length).toBeLessThan(3000);
  }
});

test("a segment is clipped to a box", () => {
  const box = { left: 0, top: 0, right: 10, bottom: 10 };
  expect(clipped([-10, 5], [30, 5], box)).toEqual([
    [0, 5],
    [10, 5],
  ]);
  expect(clipped([-10, 5], [5, 30], box)).toBeUndefined();
});

test("the scale of a swinging load rises to its peak and never falls", () => {
  const scales = new Scales();
  const seen = Array.from({ length: 200 }, (_, step) =>
    scales.peak("load", {} as never, () => Math.abs(Math.sin(step / 10))),
  );
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBeCloseTo(1, 1);
});
