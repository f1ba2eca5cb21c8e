// The grips on a selection: to turn it, to size a body, and to hook a link onto something else.

import { signal } from "@preact/signals";
import { changeIfValid } from "../document/commit";
import { Pose } from "../document/pose";
import { repairParts } from "../document/repair";
import { scene, selection, sketch, work } from "../document/store";
import type { Attachment } from "../engine/picture";
import { clamp, distance, minus, moved, rotated, unit, type Vector } from "../math/vectors";
import { attachmentsOf } from "../model/declarations";
import { cornersOf, nodePosition, pointOf, reachOf } from "../model/geometry";
import { isRim } from "../model/nodes";
import type { JsonObject, Scene } from "../model/scene";
import { isLink } from "../model/traits";
import { strokeLine, takePen } from "../painting/accent";
import { partModules } from "../parts";
import { projection } from "../viewport/view";
import { attempt, isDrag, type Pointer, snapped, stepOf, worldOf } from "./behaviour";
import { type Drag, editDrag, isFlatGround, turnDrag } from "./drags";
import { canMove, canTurn, selectionBox, selectionCentre } from "./editing";
import { draftOf, markTargets, snapTargetOf } from "./paint";
import { isSpatial } from "./space/aids";
import { spatialHandles } from "./space/handles";

export interface Handle {
  /** On the screen. */
  place: Vector;
  /** Drawn dashed with it. */
  frame?: Vector[];
  /** By default it is a dot. */
  paint?(context: CanvasRenderingContext2D): void;
  drag(start: Pointer): Drag;
}

const withFields = (base: Scene, index: number, fields: JsonObject): Scene => ({
  ...base,
  parts: base.parts.with(index, { ...base.parts[index], ...fields }),
});

function turnHandles(): Handle[] {
  const box = canTurn() && ![...selection.value].some(isFlatGround) ? selectionBox() : undefined;
  if (!box || Math.max(box.right - box.left, box.bottom - box.top) < 30) return [];
  const [left, top, right, bottom] = [box.left - 8, box.top - 8, box.right + 8, box.bottom + 8];
  const frame = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
    [left, top],
  ];
  return [{ place: [(left + right) / 2, top - 20], frame, drag: (start) => turnDrag(selectionCentre(), start) }];
}

/** A cord that wraps the part keeps its slack. */
function resized(pose: Pose, index: number, fields: JsonObject): Scene {
  const { parts } = pose.scene;
  const wraps = (other: number) =>
    attachmentsOf(parts[other]).some((end) => isRim(end) && end.round === parts[index].id);
  return repairParts(pose, new Pose(withFields(pose.scene, index, fields), pose.files), wraps);
}

/** A body grows about its centre, so that what is attached to it stays where it is. */
function sizeHandles(index: number): Handle[] {
  const drawn = sketch.value;
  const part = drawn.layout.parts[index];
  const resize = partModules.get(part.type)?.handles?.resize?.(part);
  if (part.nodeCount !== 1 || !resize) return [];
  const centre = nodePosition(drawn, part.firstNode);
  const angle = drawn.frame.angles[part.firstNode];
  const grips = cornersOf(part)?.map((corner) => rotated(corner, angle)) ?? [[reachOf(part), 0]];
  const sized = (pointer: Pointer): JsonObject =>
    resize(rotated(minus(worldOf(pointer), centre), -angle), (lengths) =>
      snapped(lengths, pointer).map((length) => Math.max(length, stepOf(pointer.isFree))),
    );
  // On a small body they would leave nothing to move it by.
  if (reachOf(part) * projection.value.scale < 24) return [];
  return grips.map((grip) => ({
    place: projection.value.toScreen(moved(centre, grip)),
    drag: () => editDrag(sized, (fields, pose) => resized(pose, index, fields)),
  }));
}

function ownHandles(index: number): Handle[] {
  const part = sketch.value.layout.parts[index];
  const grips = partModules.get(part.type)?.handles?.grips;
  if (!grips || sketch.value.layout.dimensions !== 2) return [];
  return grips(part, sketch.value, projection.value).map(({ point, fieldsAt }) => ({
    place: projection.value.toScreen(point),
    drag: () =>
      editDrag(
        (pointer) => fieldsAt(worldOf(pointer), pointer.isFree),
        (fields, pose) => withFields(pose.scene, index, fields),
      ),
  }));
}

function reattach(index: number, end: "a" | "b", pointer: Pointer): void {
  let attachment: JsonObject[string];
  const { scene: base } = draftOf((draft) => {
    attachment = draft.end(snapTargetOf(pointer)).attachment;
  });
  const { files } = work.peek();
  const hooked = new Pose(withFields(base, index, { [end]: attachment }), files);
  changeIfValid(repairParts(new Pose(base, files), hooked, (other) => other === index));
}

function endDrag(index: number, end: "a" | "b", far: Vector, start: Pointer): Drag {
  const now = signal(start);
  return {
    move(pointer) {
      now.value = pointer;
    },
    release(pointer) {
      if (isDrag(start, pointer)) attempt(() => reattach(index, end, pointer));
    },
    draw(context, view) {
      const target = snapTargetOf(now.value);
      markTargets(context, [target]);
      strokeLine(context, [view.toScreen(far), view.toScreen(target.point)]);
    },
  };
}

/** Where a cord from a point meets a pulley. `way` is −1 if it runs toward that point. */
function tangentPoint(from: Vector, pulley: Attachment, way: number): number[] {
  const reach = minus(pointOf(sketch.value, pulley), from);
  const lean = Math.asin(clamp((way * (pulley.rim ?? 0)) / Math.hypot(...reach) || 0, -1, 1));
  return moved(from, rotated(reach, -lean), Math.cos(lean));
}

/** They sit a little way along the link, or beside a short one, to leave its masses free to be dragged. */
function endHandles(index: number): Handle[] {
  const part = sketch.value.layout.parts[index];
  const { type, fields } = part;
  if (!(isLink(part) || partModules.get(type)?.handles?.ends) || !fields.a || !fields.b) return [];
  const points = { a: pointOf(sketch.value, fields.a), b: pointOf(sketch.value, fields.b) };
  return (["a", "b"] as const).flatMap((end) => {
    const pulley = fields.via?.at(end === "a" ? 0 : -1);
    const far = pulley ? tangentPoint(points[end], pulley, end === "a" ? 1 : -1) : points[end === "a" ? "b" : "a"];
    const [from, to] = [points[end], far].map((point) => projection.value.toScreen(point));
    if (distance(from, to) < 14) return [];
    const way = rotated(unit(minus(to, from)), distance(from, to) < 70 ? Math.PI / 2 : 0);
    return { place: moved(from, way, 22), drag: (start) => endDrag(index, end, far, start) };
  });
}

export function handles(): Handle[] {
  if (!canMove() || sketch.value.layout.dimensions > 3) return [];
  const [only, other] = selection.value;
  if (isSpatial.value) {
    const ends = other === undefined && scene.value.parts[only] ? endHandles(only) : [];
    return ends.length > 0 ? ends : spatialHandles();
  }
  if (other !== undefined || !scene.value.parts[only]) return turnHandles();
  const own = [...endHandles(only), ...ownHandles(only)];
  return own.length > 0 ? own : [...turnHandles(), ...sizeHandles(only)];
}

export function drawHandles(context: CanvasRenderingContext2D): void {
  for (const { place, frame, paint } of handles()) {
    if (paint) {
      paint(context);
      continue;
    }
    takePen(context);
    context.lineWidth = 1;
    context.setLineDash([3, 4]);
    if (frame) strokeLine(context, frame);
    context.setLineDash([]);
    context.lineWidth = 2;
    context.fillStyle = "white";
    context.beginPath();
    context.arc(place[0], place[1], 5, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}
