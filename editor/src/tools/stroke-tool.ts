import { signal } from "@preact/signals";
import type { Vector } from "../math/vectors";
import { distance } from "../math/vectors";
import { strokeLine } from "../painting/accent";
import type { Brush, Draft } from "../painting/draft";
import type { SnapTarget } from "../painting/snap-targets";
import { targetInPlaneOf } from "../painting/space/targets";
import { picture } from "../run/state";
import { projection } from "../viewport/view";
import { type Behaviour, isDrag, type Pointer, pixelsBetween, reachOf, worldOf } from "./behaviour";
import { markTargets, paint, present, preview, snapTargetOf, startOf } from "./paint";
import { isSpatial, snappingOf } from "./space/aids";
import { buildMirrored } from "./space/mirroring";

interface Stroke {
  from: SnapTarget;
  points: readonly Vector[];
}

/**
 * Paints along a freehand stroke. Clicks lay corners instead, until one is on the last corner or, if the outline
 * `closes`, on the first.
 */
export function strokeTool(brush: Brush, closes = false): Behaviour {
  const stroke = signal<Stroke | undefined>(undefined);
  const now = signal<Pointer | undefined>(undefined);
  let pressed: Pointer | undefined;
  let isFreehand = false;

  const isNear = (point: Vector | undefined, pointer: Pointer) =>
    point !== undefined && distance(projection.value.toScreen(point), [pointer.x, pointer.y]) < reachOf(pointer);
  const builder =
    ({ from, points }: Stroke, pointer: Pointer) =>
    (draft: Draft) =>
      buildMirrored(
        draft,
        { from: present(from), to: snapTargetOf(pointer, points[points.length - 1]), points },
        (one) => brush(draft, one.points ?? [], one.from, one.to),
      );
  /** In space a stroke stays in the plane that it starts on. */
  const placeOf = (pointer: Pointer, isFree: boolean): Vector => {
    const from = stroke.value?.from;
    if (!isSpatial.value || !from) return isFree ? worldOf(pointer) : snapTargetOf(pointer).point;
    return targetInPlaneOf(picture.value, from, snappingOf({ ...pointer, isFree: isFree || pointer.isFree })).point;
  };
  const extend = (point: Vector) => {
    if (stroke.value) stroke.value = { ...stroke.value, points: [...stroke.value.points, point] };
  };
  const cancel = () => {
    const wasBusy = stroke.value !== undefined;
    stroke.value = now.value = pressed = undefined;
    isFreehand = false;
    return wasBusy;
  };

  return {
    press(pointer) {
      now.value = pressed = pointer;
    },
    move(pointer) {
      if (pressed && !isFreehand && isDrag(pressed, pointer)) {
        isFreehand = true;
        stroke.value ??= { from: startOf(pressed, closes), points: [] };
        extend(placeOf(pressed, true));
      }
      if (isFreehand && now.value && pixelsBetween(now.value, pointer) < 3) return;
      if (isFreehand) extend(placeOf(pointer, true));
      now.value = pointer;
    },
    release(pointer) {
      if (!pressed) return;
      pressed = undefined;
      const points = stroke.value?.points ?? [];
      if (isFreehand || isNear(points.at(-1), pointer) || (closes && points.length > 2 && isNear(points[0], pointer))) {
        if (stroke.value && points.length > 1) paint(builder(stroke.value, pointer));
        cancel();
        return;
      }
      stroke.value ??= { from: startOf(pointer, closes), points: [] };
      extend(placeOf(pointer, false));
    },
    cancel,
    leave() {
      if (!stroke.value) now.value = undefined;
    },
    draw(context, view) {
      const pointer = now.value;
      if (!pointer) return;
      const target = snapTargetOf(pointer);
      if (!stroke.value) return markTargets(context, [target]);
      const points = isFreehand ? stroke.value.points : [...stroke.value.points, placeOf(pointer, false)];
      preview(context, builder({ ...stroke.value, points }, pointer), [present(stroke.value.from), target]);
      context.globalAlpha = 0.3;
      strokeLine(
        context,
        points.map((point) => view.toScreen(point)),
      );
    },
  };
}
