// The meshes of the surfaces that the engine gives for bodies and uneven grounds.

import { BufferGeometry, Float32BufferAttribute } from "three";
import type { Mesh } from "../../draw/meshes";
import { sample } from "../../draw/plan";
import type { Surface } from "../../engine/picture";
import { between, clamp, dot, minus, moved, unit, type Vector } from "../../math/vectors";
import { type Face, isDisc, normalOf, polyhedraOf, smoothness, verticesOf } from "../../model/polyhedra";

class Triangles {
  private readonly attributes = { position: [] as number[], normal: [] as number[], color: [] as number[] };

  add(corners: readonly Vector[], normals: readonly Vector[], shade = 1): void {
    for (const [index, corner] of corners.entries()) {
      this.attributes.position.push(...corner);
      this.attributes.normal.push(...(normals[index] ?? normals[0]));
      this.attributes.color.push(shade, shade, shade);
    }
  }

  fan(corners: readonly Vector[], normals: readonly Vector[], shade = 1): void {
    for (let last = 2; last < corners.length; last++) {
      const picked = (all: readonly Vector[]) => [0, last - 1, last].map((index) => all[index] ?? all[0]);
      this.add(picked(corners), picked(normals), shade);
    }
  }

  get geometry(): BufferGeometry {
    const geometry = new BufferGeometry();
    for (const [name, values] of Object.entries(this.attributes))
      geometry.setAttribute(name, new Float32BufferAttribute(values, 3));
    return geometry;
  }
}

/** The facets of a round surface share their normals, and the end of a cylinder has a dark sector to show its spin. */
function addPiece(triangles: Triangles, faces: readonly Face[], vertices: readonly Vector[]): void {
  const around = new Map<number, Face[]>();
  for (const face of faces)
    for (const corner of face.corners) around.get(corner)?.push(face) ?? around.set(corner, [face]);
  for (const face of faces) {
    const corners = face.corners.map((corner) => vertices[corner]);
    if (isDisc(face)) {
      const middle = between(corners[0], corners[corners.length >> 1]);
      for (const [index, corner] of corners.entries())
        triangles.add([middle, corner, corners[(index + 1) % corners.length]], [face.normal], index < 4 ? 0.55 : 1);
      continue;
    }
    const isBlended = (other: Face) => faces.length > 20 && dot(other.normal, face.normal) >= smoothness;
    const normalAt = (corner: number) =>
      unit((around.get(corner) ?? []).filter(isBlended).reduce((sum, { normal }) => moved(sum, normal), [0, 0, 0]));
    triangles.fan(corners, isBlended(face) ? face.corners.map(normalAt) : [face.normal]);
  }
}

/** The creases of the whole. Where two pieces meet flush, their inner faces cancel and leave none. */
function sharpEdges(pieces: readonly Face[][], vertices: readonly Vector[]): number[] {
  const edges = new Map<string, { ends: Vector[]; normals: Vector[] }>();
  for (const { creases, normal } of pieces.flat()) {
    for (const ends of creases.map((crease) => crease.map((end) => vertices[end]))) {
      const key = String(ends.map(String).sort());
      edges.set(key, { ends, normals: [...(edges.get(key)?.normals ?? []), normal] });
    }
  }
  return [...edges.values()].flatMap(({ ends, normals }) => {
    const outer = normals.filter((normal) => !normals.some((other) => dot(normal, other) < -0.9999));
    const isFlush = normals.length > 2 && outer.every((normal) => dot(normal, outer[0]) > 0.9999);
    return isFlush ? [] : ends.flat();
  });
}

const known = new WeakMap<Surface, Mesh>();

function cached(make: (surface: Surface) => Mesh): (surface: Surface) => Mesh {
  return (surface) => {
    const mesh = known.get(surface) ?? make(surface);
    known.set(surface, mesh);
    return mesh;
  };
}

/** All but its spheres. */
export const bodyMesh = cached((surface) => {
  const { pieces, vertices } = polyhedraOf(surface);
  const triangles = new Triangles();
  for (const faces of pieces) addPiece(triangles, faces, vertices);
  const cornersOf = (faces: Face[]) => [...new Set(faces.flatMap(({ corners }) => corners))];
  return {
    geometry: triangles.geometry,
    hulls: pieces.map((faces) => sample(cornersOf(faces), 200).map((corner) => vertices[corner])),
    edges: sharpEdges(pieces, vertices),
  };
});

/** The edges show motion over level ground. Among many they would only darken it. */
const maxRuledFaces = 4000;

export const reliefMesh = cached((surface) => {
  const vertices = verticesOf(surface);
  const triangles = new Triangles();
  const edges: number[] = [];
  const polygons = surface.faces.map((face) => face.map((corner) => vertices[corner]));
  const mean = unit(polygons.reduce((sum, corners) => moved(sum, normalOf(corners)), [0, 0, 0]));
  for (const corners of polygons) {
    const normal = normalOf(corners);
    // Hill shading, as on a map: a light from overhead would hardly show gentle slopes.
    triangles.fan(corners, [normal], clamp(0.95 + dot(minus(normal, mean), [-1.1, 0.5, 0.5]), 0.65, 1.15));
    if (surface.faces.length > maxRuledFaces) continue;
    for (const [index, corner] of corners.entries()) edges.push(...corner, ...corners[(index + 1) % corners.length]);
  }
  return { geometry: triangles.geometry, hulls: [], edges, isScenery: true };
});
