// What the figures of nodes in space share.

import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Solid, SolidMaker, Spot } from "../../draw/solid";
import type { PartLayout } from "../../engine/picture";
import { dot, moved, scaled, unit, type Vector } from "../../math/vectors";
import { gapFrom, polyhedraOf } from "../../model/polyhedra";
import { sizeOf } from "../joint";
import { bodyMesh } from "./surface";

export const solidBall: SolidMaker = (solid, part) => {
  const { stage } = solid;
  solid.ball(
    stage.nodeSpot(part.firstNode),
    stage.particleRadius(part),
    colorOf(part.fields) ?? stage.palette.particle,
  );
};

/** By attachment point: the share of the way from the centre at which it leaves its body. */
const exits = new WeakMap<Vector, number>();

function exitOf({ surface, fields: { radius = 0 } }: PartLayout, at: Vector): number {
  let share = exits.get(at);
  if (share !== undefined) return share;
  const gap = (point: Vector) => (surface ? gapFrom(polyhedraOf(surface), point) : Math.hypot(...point) - radius);
  for (share = 1; share > 0 && gap(scaled(at, share)) > 1e-6 * Math.hypot(...at); ) share -= 1 / 32;
  exits.set(at, share);
  return share;
}

/** Arms out to what is attached beyond a node's shape, so that no link ends in empty space. */
export function addArms(solid: Solid, part: PartLayout): void {
  const { stage } = solid;
  const { firstNode: node } = part;
  for (const at of stage.plan.attachmentPoints.get(node) ?? []) {
    const share = exitOf(part, at);
    if ((1 - share) * Math.hypot(...at) * stage.scale < 3) continue;
    const from = stage.spot({ node, at: scaled(at, share) });
    solid.rod(from, stage.spot({ node, at }), 2.6 * stage.weight, stage.palette.metal);
  }
}

/** A body with no shape. Its faces have the colours of their axes, with the larger patch on the positive side. */
function addDie(solid: Solid, centre: Spot, axes: Vector[], color: string): void {
  const size = sizeOf(solid.stage, 9);
  solid.block(centre, axes, [size, size, size], color);
  for (const [index, axis] of axes.entries()) {
    const patch = solid.stage.palette.axes[index];
    solid.rod(centre, moved(centre, axis, 1.06 * size), 0.75 * size, patch);
    solid.rod(centre, moved(centre, axis, -1.06 * size), 0.35 * size, patch);
  }
}

export function addBodyShape(solid: Solid, part: PartLayout, color: string): void {
  const { stage } = solid;
  const { firstNode: node, surface, fields } = part;
  const [centre, axes] = [stage.nodeSpot(node), stage.axesOf(node)];
  const sized = (pixels: number) => axes.map((axis) => scaled(axis, pixels));
  const spheres = surface?.spheres ?? (fields.radius ? [[0, 0, 0, fields.radius]] : []);
  if (surface?.faces.length) solid.add(bodyMesh(surface), centre, sized(stage.scale), color);
  else if (spheres.length === 0) addDie(solid, centre, axes, color);
  for (const [x, y, z, radius] of spheres)
    solid.add(
      meshes.markedBall(),
      stage.spot({ node, at: [x, y, z] }),
      sized(Math.max(radius * stage.scale, 2)),
      color,
    );
  addArms(solid, part);
}

/** A cone on a plate, which faces away from its links: an anchor, or a point fixed in the world. */
export function addSupport(solid: Solid, end: number, size: number, color = solid.stage.palette.metal): void {
  const { stage } = solid;
  const pull = unit(stage.seen(stage.plan.pulls.get(end) ?? []));
  const rise = dot(pull, stage.zenith);
  const way = Math.abs(rise) > 0.3 || !pull.some(Boolean) ? scaled(stage.zenith, rise < 0 ? -1 : 1) : pull;
  const tip = stage.nodeSpot(end);
  const foot = moved(tip, way, -size);
  solid.along(meshes.cone(), foot, tip, 0.75 * size, color);
  solid.block(foot, [...solid.across(way, stage.seen([1, 0.001])), way], [size, size, 0.12 * size], color);
  solid.ball(tip, 0.32 * size, stage.palette.rim);
}
