import { signal } from "@preact/signals";
import { distance, minus, moved, rotated } from "../math/vectors";
import type { Build } from "../painting/draft";
import type { SnapTarget } from "../painting/snap-targets";
import { type Behaviour, isDrag, type Pointer, snappedAngle, worldOf } from "./behaviour";
import { paint, present, preview, snapTargetOf } from "./paint";

interface Start {
  pointer: Pointer;
  target: SnapTarget;
  /** It was a click, and the next one ends the link. */
  isWaiting?: boolean;
}

/** With Shift, the far end keeps to a multiple of 15°. */
function endOf({ pointer: pressed, target }: Start, pointer: Pointer): SnapTarget {
  const from = present(target);
  if (!isDrag(pressed, pointer)) return from;
  if (!pointer.shift || from.point.length !== 2) return snapTargetOf(pointer);
  const [x, y] = minus(worldOf(pointer), from.point);
  const way = rotated([distance(snapTargetOf(pointer).point, from.point), 0], snappedAngle(Math.atan2(y, x)));
  return snapTargetOf({ ...pointer, isFree: true }, moved(from.point, way));
}

/** Whether the last release painted. The tools share it, since the guide may change tool within a double click. */
let hasJustPainted = false;

/** Paints between a press and its release. If it `needsTwoEnds`, two clicks do as well as a drag. */
export function dragTool(build: Build, needsTwoEnds = false): Behaviour {
  const start = signal<Start | undefined>(undefined);
  const now = signal<Pointer | undefined>(undefined);
  return {
    press(pointer) {
      start.value ??= { pointer, target: snapTargetOf(pointer) };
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
        !(needsTwoEnds && isClick) && paint((draft) => build(draft, present(begun.target), endOf(begun, pointer)));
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
      const from = start.value ? present(start.value.target) : snapTargetOf(now.value);
      const to = start.value ? endOf(start.value, now.value) : from;
      context.globalAlpha = start.value ? 1 : 0.5;
      preview(context, (draft) => build(draft, from, to), needsTwoEnds ? [from, to] : [from]);
    },
  };
}

/** Paints where the pointer is let go. */
export const clickTool = (build: Build): Behaviour => dragTool((draft, _, to) => build(draft, to, to));
