import { signal } from "@preact/signals";
import { selection, work } from "../document/store";
import { distance } from "../math/vectors";
import type { Hit } from "../render/hit";
import { hasBegun, isPlaying } from "../run/player";
import { hovered, projection } from "../viewport/view";
import { type Behaviour, cursor, hitAt, isDrag, type Pointer, reachOf } from "./behaviour";
import { boxDrag, cameraDrag, canGrab, type Drag, grabDrag, isFlatGround, moveDrag } from "./drags";
import { drawHandles, type Handle, handles } from "./handles";

const handleAt = (pointer: Pointer): Handle | undefined =>
  handles().find(({ place }) => distance(place, [pointer.x, pointer.y]) < 0.8 * reachOf(pointer));

function dragFrom(start: Pointer, hit: Hit | undefined): Drag {
  if (hit && !hasBegun.peek() && (selection.peek().has(hit.part) || !isFlatGround(hit.part))) {
    if (!selection.peek().has(hit.part))
      selection.value = new Set([...(start.shift ? selection.peek() : []), hit.part]);
    return moveDrag(hit, start);
  }
  const movesCamera = projection.peek().layout.dimensions > 2 || hasBegun.peek();
  return movesCamera && !start.shift ? cameraDrag(start) : boxDrag(start);
}

function click({ shift }: Pointer, hit: Hit | undefined): void {
  const next = new Set(shift ? selection.peek() : []);
  if (hit && !next.delete(hit.part)) next.add(hit.part);
  selection.value = next;
}

/**
 * Picks and moves parts; during a run it grabs them. The hand only grabs, which starts the run, or moves the camera.
 */
export function select(isHand = false): Behaviour {
  let pressed: { pointer: Pointer; hit?: Hit } | undefined;
  let hasMoved = false;
  const drag = signal<Drag | undefined>(undefined);
  const end = () => {
    pressed = drag.value = cursor.value = undefined;
    hasMoved = false;
  };
  return {
    press(pointer) {
      const hit = hitAt(pointer, isHand || hasBegun.peek());
      pressed = { pointer, hit };
      hovered.value = undefined;
      const handle = isHand ? undefined : handleAt(pointer);
      if (handle) drag.value = handle.drag(pointer);
      // What is moving must be caught at once.
      else if (canGrab(hit) && (isHand || isPlaying.peek())) drag.value = grabDrag(hit, pointer);
    },
    move(pointer) {
      if (!pressed) {
        const hit = hitAt(pointer, hasBegun.peek());
        hovered.value = hit && !isHand && !isFlatGround(hit.part) ? hit.part : undefined;
        const grabs = (!isHand && handleAt(pointer)) || (hasBegun.peek() && canGrab(hit));
        cursor.value = grabs ? "grab" : hovered.value !== undefined && !hasBegun.peek() ? "move" : undefined;
        return;
      }
      hasMoved ||= isDrag(pressed.pointer, pointer);
      if (hasMoved && !drag.value) {
        const { pointer: start, hit } = pressed;
        // A lesson's masses are there to be pulled, after a reset too.
        const pulls = hasBegun.peek() || work.peek().lesson !== undefined;
        if (pulls && canGrab(hit)) drag.value = grabDrag(hit, start);
        else drag.value = isHand ? cameraDrag(start) : dragFrom(start, hit);
      }
      if (cursor.value === "grab" || isHand) cursor.value = "grabbing";
      drag.value?.move(pointer);
    },
    release(pointer) {
      drag.value?.release?.(pointer);
      if (pressed && !hasMoved && !isHand && !handleAt(pointer)) click(pointer, hitAt(pressed.pointer) ?? pressed.hit);
      end();
    },
    cancel() {
      const wasBusy = drag.value !== undefined;
      drag.value?.cancel?.();
      end();
      return wasBusy;
    },
    leave() {
      hovered.value = undefined;
    },
    draw(context, view, picture) {
      if (drag.value) return drag.value.draw?.(context, view, picture);
      if (!isHand) drawHandles(context);
    },
  };
}
