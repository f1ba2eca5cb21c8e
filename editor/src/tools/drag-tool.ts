import { signal } from "@preact/signals";
import { distance, minus, moved, rotated } from "../math/vectors";
import type { Build, Draft } from "../painting/draft";
import type { SnapTarget } from "../painting/snap-targets";
import { farTarget, targetInPlaneOf } from "../painting/space/targets";
import { picture } from "../run/state";
import { type Behaviour, isDrag, type Pointer, snappedAngle, worldOf } from "./behaviour";
import { paint, present, preview, snapTargetOf, startOf } from "./paint";
import { isSpatial, snappingOf } from "./space/aids";
import { buildMirrored } from "./space/mirroring";

interface Start {
  pointer: Pointer;
  target: SnapTarget;
  /** It was a click, and the next one ends the link. */
  isWaiting?: boolean;
}

interface Habits {
  /** Its far end is attached too, and two clicks do as well as a drag. */
  isLink?: boolean;
  isShape?: boolean;
  /** Only its far end counts. */
  isClick?: boolean;
}

/** With Shift, the far end keeps to a multiple of 15°, or in space to an axis. */
function endOf({ pointer: pressed, target }: Start, pointer: Pointer, { isLink, isClick }: Habits): SnapTarget {
  const from = present(target);
  if (!isDrag(pressed, pointer)) return from;
  if (isSpatial.value && (isLink || isClick)) return farTarget(picture.value, from, snappingOf(pointer), pointer.shift);
  if (isSpatial.value) return targetInPlaneOf(picture.value, from, snappingOf(pointer));
  if (!pointer.shift || from.point.length !== 2) return snapTargetOf(pointer);
  const [x, y] = minus(worldOf(pointer), from.point);
  const way = rotated([distance(snapTargetOf(pointer).point, from.point), 0], snappedAngle(Math.atan2(y, x)));
  return snapTargetOf({ ...pointer, isFree: true }, moved(from.point, way));
}

/** Whether the last release painted. The tools share it, since the guide may change tool within a double click. */
let hasJustPainted = false;

/** Paints between a press and its release. */
export function dragTool(build: Build, habits: Habits = {}): Behaviour {
  const { isLink: needsTwoEnds = false, isShape } = habits;
  const builder = (from: SnapTarget, to: SnapTarget) => (draft: Draft) =>
    buildMirrored(draft, { from: habits.isClick ? to : from, to, isLink: needsTwoEnds }, (one) =>
      build(draft, one.from, one.to),
    );
  const start = signal<Start | undefined>(undefined);
  const now = signal<Pointer | undefined>(undefined);
  return {
    press(pointer) {
      start.value ??= { pointer, target: startOf(pointer, isShape) };
      now.value = pointer;
    },
    move(pointer) {
      now.value = pointer;
    },
    release(pointer) {
      const begun = start.value;
      if (!begun) return;
      const isClick = !isDrag(begun.pointer, pointer);
      const isEcho = isClick && pointer.isRepeat && hasJustPainted;
      start.value = needsTwoEnds && isClick && !begun.isWaiting && !isEcho ? { ...begun, isWaiting: true } : undefined;
      // Nothing is previewed on top of what has just been painted.
      if (!start.value) now.value = undefined;
      if (isEcho) return;
      hasJustPainted =
        !(needsTwoEnds && isClick) && paint(builder(present(begun.target), endOf(begun, pointer, habits)));
    },
    cancel() {
      const wasBusy = start.value !== undefined;
      start.value = now.value = undefined;
      return wasBusy;
    },
    leave() {
      if (!start.value) now.value = undefined;
    },
    draw(context) {
      if (!now.value) return;
      const from = start.value ? present(start.value.target) : startOf(now.value, isShape);
      const to = start.value ? endOf(start.value, now.value, habits) : from;
      context.globalAlpha = start.value ? 1 : 0.5;
      preview(context, builder(from, to), needsTwoEnds || isSpatial.value ? [...new Set([from, to])] : [from]);
    },
  };
}

/** Paints where the pointer is let go. */
export const clickTool = (build: Build): Behaviour => dragTool(build, { isClick: true });
