// The shaded surface of a lattice in 3-D, without which a dense one is a tangle that has no shape.

import { BufferGeometry, Color, Float32BufferAttribute } from "three";
import { mixed, tintSteps } from "../../draw/palette";
import { drawingOf } from "../../draw/part-drawing";
import type { Solid } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { PartLayout } from "../../engine/picture";
import { spatialAxes } from "../../math/rotations";

const [maxFacets, maxRuledFacets] = [1600, 700];

/** The corners of the facets on a lattice's outside, counter-clockwise as seen from there. A fine one has coarser facets. */
export function facetsOf(counts: readonly number[]): number[][] {
  const strides = [1, counts[0], counts[0] * counts[1]];
  const sides = [0, 1, 2].flatMap((axis) => {
    const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
    if (counts[first] < 2 || counts[second] < 2) return [];
    const far = { start: (counts[axis] - 1) * strides[axis], axes: [first, second] };
    return counts[axis] > 1 ? [far, { start: 0, axes: [second, first] }] : [far];
  });
  const cells = sides.reduce((sum, { axes }) => sum + (counts[axes[0]] - 1) * (counts[axes[1]] - 1), 0);
  const step = Math.ceil(Math.sqrt(cells / Math.min(sides.length, 2) / maxFacets));
  const spans = (axis: number) =>
    Array.from({ length: Math.ceil((counts[axis] - 1) / step) }, (_, index) =>
      [index * step, Math.min((index + 1) * step, counts[axis] - 1)].map((place) => place * strides[axis]),
    );
  return sides.flatMap(({ start, axes }) =>
    spans(axes[0]).flatMap(([a, b]) =>
      spans(axes[1]).map(([c, d]) => [a + c, b + c, b + d, a + d].map((node) => start + node)),
    ),
  );
}

const facetsByPart = new WeakMap<PartLayout, number[][]>();

export function hasSkin({ layout }: Stage, { type, fields: { counts = [] }, nodeCount }: PartLayout): boolean {
  const isWhole = counts.length === 3 && nodeCount === counts[0] * counts[1] * counts[2];
  const isSolid = drawingOf(type).distantStyle === "solid";
  return isSolid && layout.dimensions === 3 && isWhole && counts.filter((count) => count > 1).length > 1;
}

/** For each node, its most loaded link; -1 if one of its links has broken. */
function leadingLinks({ plan: { ends }, frame }: Stage, part: PartLayout): Int32Array {
  const leading = new Int32Array(part.nodeCount).fill(part.firstLink);
  const loads = new Float32Array(part.nodeCount).fill(-1);
  for (let link = part.firstLink, end = link + part.linkCount; link < end; link++) {
    const load = frame.shares[link] < 0.5 ? Infinity : Math.abs(frame.loads[link]);
    for (let side = 0; side < 2; side++) {
      const node = ends[2 * link + side] - part.firstNode;
      if (!(load > loads[node])) continue;
      loads[node] = load;
      leading[node] = load === Infinity ? -1 : link;
    }
  }
  return leading;
}

/** Tinted by the loads at its corners. It is open where links have broken. */
export function addSkin(solid: Solid, part: PartLayout, color?: string): void {
  const { stage } = solid;
  const { xs, ys, depths = xs, palette } = stage;
  const facets = facetsByPart.get(part) ?? facetsOf(part.fields.counts ?? []);
  facetsByPart.set(part, facets);
  const leading = leadingLinks(stage, part);
  const whole = facets.filter((corners) => corners.every((corner) => leading[corner] >= 0));
  const tints = palette.tints.map((tint) => new Color(color ? "white" : tint).toArray());
  const [positions, colors] = [new Float32Array(12 * whole.length), new Float32Array(12 * whole.length)];
  const [index, edges]: number[][] = [[], []];
  for (const [facet, corners] of whole.entries()) {
    for (const [order, corner] of corners.entries()) {
      const [node, at] = [part.firstNode + corner, 3 * (4 * facet + order)];
      positions.set([xs[node], -ys[node], depths[node]], at);
      colors.set(tints[color ? 0 : stage.tint(leading[corner])], at);
    }
    for (const order of [0, 1, 2, 0, 2, 3]) index.push(4 * facet + order);
    if (whole.length > maxRuledFacets) continue;
    for (const order of [0, 1, 1, 2, 2, 3, 3, 0]) edges.push(...stage.nodeSpot(part.firstNode + corners[order]));
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 3))
    .setIndex(index);
  geometry.computeVertexNormals();
  const ink = mixed(color ?? palette.tints[tintSteps], palette.shadow, 0.45);
  if (whole.length > 0) solid.add({ geometry, hulls: [], edges }, [0, 0, 0], spatialAxes, color ?? "white", { ink });
}
