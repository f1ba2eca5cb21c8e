// The aids to painting in space: the work plane, mirror symmetry, and welding to faces.

import { computed, signal } from "@preact/signals";
import { opening, sketch } from "../../document/store";
import { verticalAxis } from "../../draw/camera";
import { dot, moved, scaled, unit } from "../../math/vectors";
import { isGround } from "../../model/traits";
import { axesAbout, type Plane, type Ray } from "../../painting/space/planes";
import type { Symmetry } from "../../painting/space/symmetry";
import type { SpaceSnapping } from "../../painting/space/targets";
import { projection } from "../../viewport/view";
import { type Pointer, reachOf, stepOf } from "../behaviour";

export const isSpatial = computed(() => sketch.value.layout.dimensions === 3);

export const symmetry = signal<Symmetry>({ sides: false, ends: false });
export const weldsToFaces = signal(true);

/** The first flat ground that faces up, or else the level plane through the origin. */
export const groundPlane = computed<Plane>(() => {
  const { layout } = sketch.value;
  const up = verticalAxis(layout);
  const floor = layout.parts.find(({ type, fields }) => isGround(type) && dot(up, fields.normal ?? []) > 0.5)?.fields;
  const normal = unit(floor?.normal ?? up);
  return { point: scaled(normal, dot(normal, floor?.point ?? [])), axes: axesAbout(normal) };
});

const laid = signal<{ plane: Plane; opening: number } | undefined>(undefined);

/** Undefined while the ground is the work plane. */
export const movedPlane = computed(() => (laid.value?.opening === opening.value ? laid.value.plane : undefined));
export const workPlane = computed(() => movedPlane.value ?? groundPlane.value);

export function layPlane(plane: Plane | undefined): void {
  const ground = groundPlane.peek();
  const [normal, height] = [ground.axes[2], dot(ground.axes[2], ground.point)];
  const isGroundAgain =
    plane && dot(plane.axes[2], normal) > 0.9999 && dot(plane.point, normal) < height + 1e-3 * stepOf();
  laid.value = plane && !isGroundAgain ? { plane, opening: opening.peek() } : undefined;
}

/** Moves the work plane along its normal. */
export const liftPlane = (length: number, from = workPlane.peek()): void =>
  layPlane({ ...from, point: moved(from.point, from.axes[2], length) });

export const rayOf = ({ x, y }: Pointer): Ray => ({
  origin: projection.value.toWorld(x, y),
  toward: projection.value.toward,
});

export const snappingOf = (pointer: Pointer): SpaceSnapping => ({
  ray: rayOf(pointer),
  plane: workPlane.value,
  up: verticalAxis(projection.value.layout),
  reach: reachOf(pointer) / projection.value.scale,
  step: stepOf(pointer.isFree),
  isFree: pointer.isFree,
});
