// Hands one pointer to the active tool. Other buttons, two fingers and the wheel move the camera.

import { panned, zoomed } from "../draw/camera";
import { clamp, cross, dot } from "../math/vectors";
import { activeTool } from "../tools/active";
import { isDrag, type Pointer, pixelsBetween } from "../tools/behaviour";
import { cameraDrag, type Drag } from "../tools/drags";
import { mouse } from "../tools/editing";
import { preventFling } from "../ui/touch";
import { moveCamera, projection } from "../viewport/view";

/** The canvas fills the window, so its pixels are the window's. */
function pointerOf(event: PointerEvent): Pointer {
  return {
    x: event.clientX,
    y: event.clientY,
    isTouch: event.pointerType === "touch",
    shift: event.shiftKey,
    isFree: event.altKey || event.ctrlKey || event.metaKey,
    time: event.timeStamp,
  };
}

/** One finger has moved, and the other not. In space a twist of the two turns the view. */
function pinch(from: Pointer, to: Pointer, other: Pointer): void {
  moveCamera(panned(projection.peek(), (to.x - from.x) / 2, (to.y - from.y) / 2));
  const factor = Math.max(20, pixelsBetween(to, other)) / Math.max(20, pixelsBetween(from, other));
  moveCamera(zoomed(projection.peek(), factor, (to.x + other.x) / 2, (to.y + other.y) / 2));
  const { camera, layout } = projection.peek();
  const [before, after] = [from, to].map(({ x, y }) => [x - other.x, y - other.y]);
  const twist = Math.atan2(cross(before, after), dot(before, after));
  if (layout.dimensions > 2) moveCamera({ ...camera, yaw: camera.yaw + twist });
}

function listenToWheel(canvas: HTMLElement, signal: AbortSignal): void {
  let lastSideways = -Infinity;
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const [x, y] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode === 0 ? 1 : 30));
    // A mouse's wheel zooms. A trackpad, known by its sideways motion, pans; its pinch comes with Ctrl.
    if (x !== 0 || event.timeStamp - lastSideways < 250) lastSideways = event.timeStamp;
    const isPinch = event.ctrlKey || event.metaKey;
    if (!isPinch && lastSideways === event.timeStamp) return moveCamera(panned(projection.peek(), -x, -y));
    const factor = Math.exp(clamp(-y * (isPinch ? 0.01 : 0.002), -0.25, 0.25));
    moveCamera(zoomed(projection.peek(), factor, event.clientX, event.clientY));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false, signal });
}

export function listenToPointers(canvas: HTMLElement, signal: AbortSignal): void {
  const down = new Map<number, Pointer>();
  const tool = () => activeTool.peek().behaviour;
  /** What the pointers that are down are doing, if it is not the tool's business. */
  let other: Drag | "pinch" | undefined;

  /** A mouse's double clicks are counted by the system, and a finger's here. */
  let isRepeat = false;
  let lastRelease: Pointer | undefined;

  function press(event: PointerEvent): void {
    const pointer = pointerOf(event);
    canvas.setPointerCapture(event.pointerId);
    // A field that is being typed in takes its value before the selection changes.
    canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    down.set(event.pointerId, pointer);
    isRepeat =
      pointer.isTouch && !!lastRelease && pointer.time - lastRelease.time < 300 && !isDrag(lastRelease, pointer);
    if (down.size > 1) {
      tool().cancel();
      other = "pinch";
    } else if (event.button === 0) tool().press(pointer);
    else other = cameraDrag(pointer, event.button !== 2 || pointer.shift);
  }

  function move(event: PointerEvent): void {
    const pointer = pointerOf(event);
    const last = down.get(event.pointerId);
    if (last) down.set(event.pointerId, pointer);
    if (!pointer.isTouch) mouse.place = [pointer.x, pointer.y];
    if (other === "pinch") {
      const [second] = [...down.values()].filter((each) => each !== pointer);
      if (last && second) pinch(last, pointer, second);
    } else (other ?? tool()).move(pointer);
  }

  function release(event: PointerEvent): void {
    if (!down.delete(event.pointerId)) return;
    lastRelease = { ...pointerOf(event), isRepeat };
    if (event.type === "pointercancel") tool().cancel();
    else if (!other) tool().release(lastRelease);
    if (down.size === 0) other = undefined;
  }

  function countClicks({ detail }: MouseEvent): void {
    isRepeat = detail > 1;
  }

  function leave(): void {
    mouse.place = undefined;
    tool().leave?.();
  }

  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("mousedown", countClicks, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  canvas.addEventListener("pointerup", release, { signal });
  canvas.addEventListener("pointercancel", release, { signal });
  canvas.addEventListener("pointerleave", leave, { signal });
  canvas.addEventListener("touchmove", preventFling, { passive: false, signal });
  // On Linux the middle button would also paste.
  canvas.addEventListener("mouseup", (event) => event.button === 1 && event.preventDefault(), { signal });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  listenToWheel(canvas, signal);
}
