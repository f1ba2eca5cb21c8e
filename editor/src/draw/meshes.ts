// The triangle meshes that figures in space are made of. Those with an axis run along z from 0 to 1, at a radius of 1.

import {
  BoxGeometry,
  type BufferGeometry,
  CatmullRomCurve3,
  CircleGeometry,
  CylinderGeometry,
  EdgesGeometry,
  Float32BufferAttribute,
  LatheGeometry,
  SphereGeometry,
  TubeGeometry,
  Vector2,
  Vector3,
} from "three";
import type { Vector } from "../math/vectors";
import { fullTurn } from "./shapes";

export interface Mesh {
  /** Its `color` attribute multiplies the colour of a piece. */
  geometry: BufferGeometry;
  /** Sets of few points, whose convex hulls on the screen are its outline. */
  hulls: readonly (readonly Vector[])[];
  /** The ends of its sharp edges, which are inked. */
  edges?: ArrayLike<number>;
  /** It casts no shadow, and the shadows' range need not cover it. */
  isScenery?: boolean;
  /** Its shadow is hardly seen, and a rough frame leaves that out. */
  isSlight?: boolean;
}

interface Finish {
  /** How light a triangle is, by its centroid. */
  shade?(x: number, y: number, z: number): number;
  isInked?: boolean;
}

export function meshOf(indexed: BufferGeometry, hull: readonly Vector[], { shade, isInked }: Finish = {}): Mesh {
  const geometry = shade && indexed.index ? indexed.toNonIndexed() : indexed;
  const { array } = geometry.getAttribute("position");
  const colors = new Float32Array(array.length).fill(1);
  for (let first = 0; shade && first < array.length; first += 9) {
    const [x, y, z] = [first, first + 1, first + 2].map((at) => (array[at] + array[at + 3] + array[at + 6]) / 3);
    colors.fill(shade(x, y, z), first, first + 9);
  }
  geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
  const edges = isInked ? new EdgesGeometry(indexed, 25).getAttribute("position").array : undefined;
  return { geometry, hulls: [hull], edges };
}

/** A scene in the plane needs no mesh, so each is made at its first use. */
export function lazily(make: () => Mesh): () => Mesh {
  let mesh: Mesh | undefined;
  return () => (mesh ??= make());
}

export const circleAt = (z: number, radius = 1, count = 12): number[][] =>
  Array.from({ length: count }, (_, step) => [
    radius * Math.cos((fullTurn * step) / count),
    radius * Math.sin((fullTurn * step) / count),
    z,
  ]);

/** three.js lays its round geometries along y, about the origin. */
const alongZ = (geometry: BufferGeometry): BufferGeometry => geometry.rotateX(Math.PI / 2).translate(0, 0, 0.5);

const tapered = (top: number, sides: number, finish?: Finish): Mesh =>
  meshOf(
    alongZ(new CylinderGeometry(top, 1, 1, sides, 1, sides < 8)),
    [...circleAt(0, 1, Math.min(sides, 16)), ...circleAt(1, top, Math.min(sides, 16))],
    finish,
  );

const disc = (sides: number, finish?: Finish, sweep = fullTurn): Mesh => ({
  ...meshOf(new CircleGeometry(1, sides, 0, sweep), [], finish),
  isSlight: true,
});

const ballHull = [-0.87, -0.5, 0, 0.5, 0.87]
  .flatMap((z) => circleAt(z, Math.sqrt(1 - z * z)))
  .concat([
    [0, 0, 1],
    [0, 0, -1],
  ]);
const sphere = (finish?: Finish): Mesh => meshOf(new SphereGeometry(1, 24, 12), ballHull, finish);
const cubeCorners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => [1, 2, 4].map((bit) => (corner & bit ? 1 : -1)));
const wedgeAt = (x: number, y: number, count: number): number => Math.floor((count * Math.atan2(y, x)) / fullTurn);

export const meshes = {
  wire: lazily(() => ({ ...tapered(1, 4), isSlight: true })),
  cylinder: lazily(() => tapered(1, 12)),
  drum: lazily(() => tapered(1, 32, { isInked: true })),
  roller: lazily(() => tapered(1, 20)),
  tyre: lazily(() => {
    const profile = [
      [0, -0.5],
      [0.88, -0.5],
      [1, 0],
      [0.88, 0.5],
      [0, 0.5],
    ].map(([x, y]) => new Vector2(x, y));
    return meshOf(alongZ(new LatheGeometry(profile, 24)), [
      ...circleAt(0, 0.88),
      ...circleAt(0.5, 1, 16),
      ...circleAt(1, 0.88),
    ]);
  }),
  spokes: lazily(() => disc(20, { shade: (x, y) => (wedgeAt(x, y, 20) % 4 ? 1 : 0.45) })),
  sector: lazily(() => disc(4, undefined, fullTurn / 5)),
  cone: lazily(() => tapered(0, 16)),
  nozzle: lazily(() => tapered(0.5, 16, { isInked: true })),
  bead: lazily(() => meshOf(new SphereGeometry(1, 8, 5), ballHull)),
  ball: lazily(sphere),
  /** Alternate octants are dark, so that any spin shows. */
  markedBall: lazily(() => sphere({ shade: (x, y, z) => (x * y * z > 0 ? 0.55 : 1) })),
  /** From −1 to 1 each way. */
  cube: lazily(() => meshOf(new BoxGeometry(2, 2, 2), cubeCorners, { isInked: true })),
  sheet: lazily(() => ({ ...meshOf(new CircleGeometry(1, 48), []), isScenery: true })),
  /** Every other gore of a hemisphere. */
  gores: lazily(() => {
    const dome = new SphereGeometry(1, 24, 6, 0, fullTurn, 0, Math.PI / 2).rotateX(Math.PI / 2);
    const [index, { array }] = [[...(dome.index?.array ?? [])], dome.getAttribute("position")];
    const sum = (first: number, axis: number) =>
      [0, 1, 2].reduce((total, corner) => total + array[3 * index[first + corner] + axis], 0);
    dome.setIndex(index.filter((_, at) => wedgeAt(sum(at - (at % 3), 0), sum(at - (at % 3), 1), 12) % 2 === 0));
    const hull = ballHull.filter(([, , z]) => z >= 0);
    return meshOf(dome, hull);
  }),
};

const helices = new Map<string, Mesh>();
const maxHelices = 200;

/**
 * A coil whose length and wire are given in radii. Both are rounded, so that springs share few meshes; stretching one
 * to its true length then hardly flattens its wire.
 */
export function helixMesh(windings: number, taper: number, length: number, wire: number, isSmall = false): Mesh {
  const [long, thick] = [length, wire].map((size) => 1.5 ** Math.round(Math.log(size) / Math.log(1.5)));
  const key = `${windings} ${taper} ${long} ${thick} ${isSmall}`;
  const known = helices.get(key);
  if (known) return known;
  const steps = Math.max(2, Math.ceil(windings * (isSmall || windings > 30 ? 7 : 16)));
  const points = Array.from({ length: steps + 1 }, (_, step) => {
    const share = step / steps;
    const swell = taper > 0 ? Math.min(1, share / taper, (1 - share) / taper) : 1;
    const angle = fullTurn * windings * share;
    return new Vector3(swell * Math.cos(angle), swell * Math.sin(angle), long * share);
  });
  const tube = new TubeGeometry(new CatmullRomCurve3(points), steps, thick, isSmall ? 3 : 5).scale(1, 1, 1 / long);
  const mesh = { ...meshOf(tube, [...circleAt(0), ...circleAt(1)]), isSlight: true };
  if (helices.size >= maxHelices) helices.clear();
  helices.set(key, mesh);
  return mesh;
}
