// Geometry that is filled afresh for each frame. Few draw calls matter most without a graphics card, where each
// instance of a mesh would cost as much as a hundred triangles.

import { BufferAttribute, BufferGeometry, type Color, DynamicDrawUsage, LineSegments, Mesh as Model } from "three";
import type { Piece } from "../../draw/solid";

/** The geometry with room for so many vertices and indices; a new one if it had too little. */
function withRoom(old: BufferGeometry, names: string[], vertices: number, indices?: number): BufferGeometry {
  let geometry = old;
  if ((old.attributes.position?.count ?? -1) < vertices || (old.index?.count ?? 0) < (indices ?? 0)) {
    old.dispose();
    geometry = new BufferGeometry();
    const spare = (count: number) => Math.ceil(1.5 * count) + 1;
    for (const name of names)
      geometry.setAttribute(
        name,
        new BufferAttribute(new Float32Array(3 * spare(vertices)), 3).setUsage(DynamicDrawUsage),
      );
    if (indices) geometry.setIndex(new BufferAttribute(new Uint32Array(spare(indices)), 1).setUsage(DynamicDrawUsage));
  }
  for (const attribute of [...Object.values(geometry.attributes), geometry.index]) {
    if (!(attribute instanceof BufferAttribute)) continue;
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, attribute === geometry.index ? (indices ?? 0) : 3 * vertices);
    attribute.needsUpdate = true;
  }
  geometry.setDrawRange(0, indices ?? vertices);
  return geometry;
}

export class Lines extends LineSegments<BufferGeometry> {
  private used = 0;

  begin(count: number): void {
    this.used = 0;
    this.geometry = withRoom(this.geometry, ["position", "color"], 2 * count);
    Object.assign(this, { visible: count > 0, frustumCulled: false });
  }

  addEnd(x: number, y: number, z: number, { r, g, b }: Color): void {
    const { position, color } = this.geometry.attributes;
    position.setXYZ(this.used, x, y, z);
    color.setXYZ(this.used++, r, g, b);
  }
}

export const vertexCount = ({ mesh }: Piece): number => mesh.geometry.attributes.position.count;
const indexCount = (piece: Piece): number => piece.mesh.geometry.index?.count ?? vertexCount(piece);
const total = (pieces: readonly Piece[], count: (piece: Piece) => number): number =>
  pieces.reduce((sum, piece) => sum + count(piece), 0);

/** Many pieces as one mesh. */
export class Merged extends Model<BufferGeometry> {
  fill(pieces: readonly Piece[], colorOf: (piece: Piece) => Color): void {
    const names = ["position", "normal", "color"];
    this.geometry = withRoom(this.geometry, names, total(pieces, vertexCount), total(pieces, indexCount));
    const [positions, normals, colors] = names.map((name) => this.geometry.attributes[name].array);
    const indices = this.geometry.index?.array ?? [];
    let [first, used] = [0, 0];
    for (const piece of pieces) {
      const { geometry } = piece.mesh;
      const [points, ways, shades] = names.map((name) => geometry.attributes[name].array);
      const tint = colorOf(piece).toArray();
      // Normals take the inverse transpose, which for square axes is each over its squared length.
      const [p, q, r] = piece.axes.map(([x, y, z]) => 1 / (x * x + y * y + z * z));
      for (let axis = 0; axis < 3; axis++) {
        const [start, u, v, w] = [piece.origin[axis], piece.axes[0][axis], piece.axes[1][axis], piece.axes[2][axis]];
        for (let from = 0, to = 3 * first + axis; from < points.length; from += 3, to += 3) {
          positions[to] = start + points[from] * u + points[from + 1] * v + points[from + 2] * w;
          normals[to] = ways[from] * u * p + ways[from + 1] * v * q + ways[from + 2] * w * r;
          colors[to] = shades[from + axis] * tint[axis];
        }
      }
      const own = geometry.index?.array;
      for (let at = 0, count = indexCount(piece); at < count; at++) indices[used++] = first + (own ? own[at] : at);
      first += vertexCount(piece);
    }
  }
}
