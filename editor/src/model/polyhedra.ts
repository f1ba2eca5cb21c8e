// A body's surface as the convex pieces that it was made of, in its own axes.

import type { Surface } from "../engine/picture";
import { cross3, distance, dot, minus, moved, unit, type Vector } from "../math/vectors";

export interface Face {
  /** Numbers of vertices, counter-clockwise from outside. */
  corners: number[];
  /** The face lies where normal·point = offset. */
  normal: number[];
  offset: number;
  /** Its sharp edges, unlike those between the facets of a round surface. */
  creases: [number, number][];
}

export interface Polyhedra {
  vertices: number[][];
  pieces: Face[][];
  spheres: Surface["spheres"];
}

/** The cosine of 25°. Round surfaces are cut finer than that. */
export const smoothness = 0.906;

/** Whether a face is the flat end of something round. */
export const isDisc = ({ corners }: Face): boolean => corners.length >= 24;

export const verticesOf = ({ vertices }: Surface): number[][] =>
  Array.from({ length: vertices.length / 3 }, (_, index) => vertices.slice(3 * index, 3 * index + 3));

export function normalOf(corners: readonly Vector[]): number[] {
  let sum = [0, 0, 0];
  for (let index = 2; index < corners.length; index++)
    sum = moved(sum, cross3(minus(corners[index - 1], corners[0]), minus(corners[index], corners[0])));
  return unit(sum);
}

/** The faces come piece by piece, so a piece ends when each of its edges has been met from both sides. */
function split(surface: Surface): Polyhedra {
  const vertices = verticesOf(surface);
  const pieces: Face[][] = [];
  const open = new Map<number, Face>();
  for (const corners of surface.faces) {
    const normal = normalOf(corners.map((corner) => vertices[corner]));
    const face: Face = { corners, normal, offset: dot(normal, vertices[corners[0]]), creases: [] };
    if (open.size === 0) pieces.push([]);
    pieces[pieces.length - 1].push(face);
    for (const [index, from] of corners.entries()) {
      const to = corners[(index + 1) % corners.length];
      const edge = Math.min(from, to) * vertices.length + Math.max(from, to);
      const other = open.get(edge);
      if (!open.delete(edge)) open.set(edge, face);
      if (other && dot(other.normal, normal) < smoothness)
        for (const side of [face, other]) side.creases.push([from, to]);
    }
  }
  return { vertices, pieces, spheres: surface.spheres };
}

const known = new WeakMap<Surface, Polyhedra>();

export function polyhedraOf(surface: Surface): Polyhedra {
  const found = known.get(surface) ?? split(surface);
  known.set(surface, found);
  return found;
}

/** About how far a point is outside them all; negative inside. */
export function gapFrom({ pieces, spheres, vertices }: Polyhedra, point: Vector): number {
  const outside = (faces: Face[]) => {
    const planes = faces.reduce((most, { normal, offset }) => Math.max(most, dot(normal, point) - offset), -Infinity);
    if (faces.length > 2) return planes;
    // A knife-edged disc has no faces round its rim.
    const { corners } = faces[0];
    const [near, far] = [vertices[corners[0]], vertices[corners[corners.length >> 1]]];
    return Math.max(planes, distance(point, moved(near, minus(far, near), 0.5)) - distance(near, far) / 2);
  };
  return Math.min(...pieces.map(outside), ...spheres.map((ball) => distance(point, ball.slice(0, 3)) - ball[3]));
}
