import { DoubleSide, MeshBasicMaterial, Mesh as Model, Raycaster, Vector3 } from "three";
import { matrixOf, type Piece, type Solid, spotIn } from "../../draw/solid";
import { clamp } from "../../math/vectors";

const probe = new Model(undefined, new MeshBasicMaterial({ side: DoubleSide }));

function rayDepth(piece: Piece, x: number, y: number): number {
  probe.geometry = piece.mesh.geometry;
  probe.matrixWorld = matrixOf(piece);
  const start = new Vector3(x, -y, piece.origin[2] + 1e6);
  return new Raycaster(start, new Vector3(0, 0, -1)).intersectObject(probe)[0]?.point.z ?? -Infinity;
}

/** The point of a piece's own z axis that is nearest on the screen. */
function axisNear(piece: Piece, x: number, y: number): { away: number; depth: number } {
  const [[left, top], [right, up]] = [piece.origin, piece.axes[2]];
  const share = clamp(((x - left) * right - (y + top) * up) / (right ** 2 + up ** 2) || 0, 0, 1);
  const spot = spotIn(piece, [0, 0, share]);
  return { away: Math.hypot(spot[0] - x, spot[1] + y), depth: spot[2] };
}

/** How many pixels toward the viewer a figure is at a pixel; or near it, as between the turns of a coil. */
export function depthAt({ pieces }: Solid, x: number, y: number): number | undefined {
  const solid = pieces.filter(({ mesh, isUnlit }) => !mesh.isScenery && !isUnlit);
  const depth = Math.max(...solid.map((piece) => rayDepth(piece, x, y)));
  if (depth > -Infinity) return depth;
  return solid.map((piece) => axisNear(piece, x, y)).sort((a, b) => a.away - b.away)[0]?.depth;
}
