// What a drag can turn into, under the selection and hand tools.

import { signal } from "@preact/signals";
import type { Motion } from "../document/motion";
import { Pose } from "../document/pose";
import { change, endGesture, scene, selection, sketch, undo, work } from "../document/store";
import { transformParts } from "../document/transform";
import { orbited, panned, verticalAxis } from "../draw/camera";
import { minus, moved, type Vector } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { massOf } from "../model/nodes";
import type { Scene } from "../model/scene";
import { isHalfSpace, isImported } from "../model/traits";
import { strokeLine, takePen } from "../painting/accent";
import { axesAbout, isEdgeOn, meet } from "../painting/space/planes";
import { type Hit, partsInBox } from "../render/hit";
import { drag, grab, picture, release } from "../run/player";
import { notify } from "../ui";
import { isFollowingHeld } from "../viewport/following";
import type { Overlay } from "../viewport/overlays";
import { currentView, moveCamera, projection } from "../viewport/view";
import { type Pointer, snapped, snappedAngle, worldOf } from "./behaviour";
import { isSpatial, rayOf } from "./space/aids";

export interface Drag {
  move(pointer: Pointer): void;
  release?(pointer: Pointer): void;
  cancel?(): void;
  draw?: Overlay;
}

export const isFlatGround = (index: number): boolean => {
  const part = scene.peek().parts[index];
  return part !== undefined && isHalfSpace(part);
};

/** Pans; in three dimensions and above it orbits, unless it `pans`. */
export function cameraDrag(start: Pointer, pans = false): Drag {
  let last = start;
  return {
    move(pointer) {
      const view = projection.peek();
      moveCamera(
        (view.layout.dimensions > 2 && !pans ? orbited : panned)(view, pointer.x - last.x, pointer.y - last.y),
      );
      last = pointer;
    },
  };
}

export const canGrab = (hit: Hit | undefined): hit is Hit & { node: number } =>
  hit?.node !== undefined && (massOf(picture.peek(), hit.node) > 0 || isImported(scene.peek().parts[hit.part].type));

/** The point of a part that is under the pointer; or, where its depth is not known, in line with its node. */
function pointHit({ node, depth }: Hit, { x, y }: Pointer): number[] {
  const view = projection.peek();
  if (depth !== undefined && isSpatial.peek()) return moved(view.toWorld(x, y), view.toward, depth / view.scale);
  return view.toWorld(x, y, node === undefined ? undefined : nodePosition(picture.peek(), node));
}

export function grabDrag(hit: Hit & { node: number }, start: Pointer): Drag {
  const { node } = hit;
  const depth = pointHit(hit, start);
  const pointOf = ({ x, y }: Pointer) => projection.peek().toWorld(x, y, depth);
  // A camera that followed the hand would run away with it.
  isFollowingHeld.value = true;
  grab(node, pointOf(start), start.time);
  const endGrab = (time?: number) => {
    isFollowingHeld.value = false;
    release(time);
  };
  return {
    move: (pointer) => drag(pointOf(pointer), pointer.time),
    release: (pointer) => endGrab(pointer.time),
    cancel: endGrab,
  };
}

export function boxDrag(start: Pointer): Drag {
  const before = start.shift ? selection.peek() : [];
  const end = signal(start);
  return {
    move(pointer) {
      end.value = pointer;
      const [left, right] = [Math.min(start.x, pointer.x), Math.max(start.x, pointer.x)];
      const [top, bottom] = [Math.min(start.y, pointer.y), Math.max(start.y, pointer.y)];
      const inside = partsInBox(currentView(), { left, top, right, bottom }).filter((part) => !isFlatGround(part));
      selection.value = new Set([...before, ...inside]);
    },
    draw(context) {
      const { x, y } = end.value;
      takePen(context);
      context.lineWidth = 1;
      strokeLine(
        context,
        [
          [start.x, start.y],
          [x, start.y],
          [x, y],
          [start.x, y],
        ],
        true,
      );
    },
  };
}

/** Edits the parts as the pointer moves, as one step to undo. `edit` starts from the scene at the press. */
export function editDrag<T>(wishOf: (pointer: Pointer) => T, edit: (wish: T, pose: Pose) => Scene): Drag {
  const pose = new Pose(scene.peek(), work.peek().files);
  const problems = sketch.peek().problems.length;
  let last: string | undefined;
  endGesture();
  return {
    move(pointer) {
      const wish = wishOf(pointer);
      if (JSON.stringify(wish) === last) return;
      last = JSON.stringify(wish);
      change({ ...scene.peek(), parts: edit(wish, pose).parts }, "drag");
    },
    release() {
      endGesture();
      const now = sketch.peek().problems;
      if (now.length <= problems) return;
      notify(`It cannot go there. ${now[0].part}: ${now[0].message}`, "warning");
      undo();
    },
    cancel() {
      if (last !== undefined) undo();
    },
  };
}

export function transformDrag(motionOf: (pointer: Pointer) => Motion): Drag {
  const parts = selection.peek();
  return editDrag(motionOf, (motion, pose) => transformParts(pose, parts, motion));
}

/** The node under the pointer lands on the grid. With Shift, it keeps to the nearer axis. In space it keeps its height. */
export function moveDrag(hit: Hit, start: Pointer): Drag {
  const origin = hit.node === undefined ? undefined : nodePosition(picture.peek(), hit.node);
  const view = projection.peek();
  const level = isSpatial.peek()
    ? { point: pointHit(hit, start), axes: axesAbout(verticalAxis(view.layout)) }
    : undefined;
  const pointOf = (pointer: Pointer) =>
    level && !isEdgeOn(level, view.toward)
      ? meet(rayOf(pointer), level)
      : projection.peek().toWorld(pointer.x, pointer.y, origin);
  const from = pointOf(start);
  return transformDrag((pointer) => {
    const free = minus(pointOf(pointer), from);
    const gridded = minus(snapped(moved(free, origin ?? []), pointer), origin ?? []);
    const shift = gridded.map((value, axis) => (level && Math.abs(free[axis]) * view.scale < 1e-6 ? 0 : value));
    const most = Math.max(...free.map(Math.abs));
    return { shift: pointer.shift ? shift.map((value, axis) => (Math.abs(free[axis]) < most ? 0 : value)) : shift };
  });
}

/** By 15° at a time; with snapping off, by single degrees. */
export function turnDrag(centre: Vector, start: Pointer): Drag {
  const angleOf = (pointer: Pointer) => {
    const [x, y] = minus(worldOf(pointer), centre);
    return Math.atan2(y, x);
  };
  const first = angleOf(start);
  return transformDrag((pointer) => {
    const turn = ((angleOf(pointer) - first + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
    return { centre, turn: pointer.isFree ? snappedAngle(15 * turn) / 15 : snappedAngle(turn) };
  });
}
