// What can be done to the selection.

import { batch, signal } from "@preact/signals";
import { changeIfValid } from "../document/commit";
import { copyParts } from "../document/copy";
import type { Motion } from "../document/motion";
import { danglingChanges, pasteParts, readCopy } from "../document/paste";
import { Pose } from "../document/pose";
import { freshName, renamePart } from "../document/references";
import { Refusal } from "../document/refusal";
import { removeParts } from "../document/remove";
import { change, scene, selection, sketch, work } from "../document/store";
import { transformParts } from "../document/transform";
import { panned, verticalAxis } from "../draw/camera";
import { drawnAttachments } from "../draw/part-drawing";
import { sample, spread } from "../draw/plan";
import { engine } from "../engine/page-engine";
import { withTablesInside } from "../files/paths";
import { upgradedWork } from "../files/upgrade";
import { nearestAxis, spatialAxes } from "../math/rotations";
import { between, cross3, dot, minus, onGrid, scaled, tidy, type Vector } from "../math/vectors";
import { fieldsOf } from "../model/declarations";
import { cornersOf, extremesOf, nodePosition, pointOf, reachOf } from "../model/geometry";
import { formatVersion, isList, type Json, type Scene, textOf } from "../model/scene";
import { isHalfSpace, isNode } from "../model/traits";
import { axesAbout, facing, fromPlane, isEdgeOn, meet } from "../painting/space/planes";
import { type Box, partBounds } from "../render/hit";
import { hasBegun } from "../run/player";
import { notify } from "../ui";
import { camera, currentView, follow, projection, setFollow } from "../viewport/view";
import { attempt, stepOf } from "./behaviour";
import { isFlatGround } from "./drags";
import { isSpatial } from "./space/aids";

/** What a screen reader is told of the selection. */
export const announcement = signal("");
/** Where the mouse is over the canvas, in its pixels. */
export const mouse: { place?: Vector } = {};

export const hasSelection = (): boolean => selection.value.size > 0;
/** A position is read only at the start, so parts are placed only before a run. */
export const canMove = (): boolean => hasSelection() && !hasBegun.value;
export const canTurn = (): boolean => canMove() && [2, 3].includes(sketch.value.layout.dimensions);

export function selectionBox(): Box | undefined {
  const view = currentView();
  const boxes = [...selection.value]
    .filter((part) => !isFlatGround(part))
    .flatMap((part) => partBounds(view, part) ?? []);
  const least = (side: keyof Box, sign = 1) =>
    sign * boxes.reduce((most, box) => Math.min(most, sign * box[side]), Infinity);
  if (boxes.length === 0) return undefined;
  return { left: least("left"), top: least("top"), right: least("right", -1), bottom: least("bottom", -1) };
}

/** In space: the box along the world's axes round the selection's nodes and attachments. */
export function selectionExtent(): { middle: number[]; halves: number[] } | undefined {
  const drawn = sketch.value;
  const balls = [...selection.value].flatMap((index) => {
    const part = drawn.layout.parts[index];
    if (!part) return [];
    const { firstNode, nodeCount } = part;
    const shape = sample(extremesOf(part)?.balls ?? [{ at: [0, 0, 0], radius: reachOf(part) }], 200);
    const nodes = spread(nodeCount, 200).flatMap((offset) =>
      shape.map(({ at, radius }) => ({ point: pointOf(drawn, { node: firstNode + offset, at }), radius })),
    );
    return [...nodes, ...drawnAttachments(part).ends.map((end) => ({ point: pointOf(drawn, end), radius: 0 }))];
  });
  if (balls.length === 0) return undefined;
  const [low, high] = [-1, 1].map((side) =>
    [0, 1, 2].map(
      (axis) =>
        side * balls.reduce((most, { point, radius }) => Math.max(most, side * point[axis] + radius), -Infinity),
    ),
  );
  return { middle: between(low, high), halves: scaled(minus(high, low), 0.5) };
}

/** One node or device turns about its own point, and anything else about the middle of its box. */
export function selectionCentre(): number[] {
  const [only, other] = [...selection.peek()].map((index) => sketch.peek().layout.parts[index]);
  if (!other && isNode(only.type)) return nodePosition(sketch.peek(), only.firstNode);
  if (!other && only.fields.on) return pointOf(sketch.peek(), only.fields.on);
  if (isSpatial.peek()) return tidy(selectionExtent()?.middle ?? [0, 0, 0], stepOf());
  const view = projection.peek();
  const box = selectionBox() ?? { left: 0, top: 0, right: view.width, bottom: view.height };
  return onGrid(view.toWorld((box.left + box.right) / 2, (box.top + box.bottom) / 2), stepOf());
}

const poseOf = (of: Scene): Pose => new Pose(of, work.peek().files);

export function transformSelection(motion: Motion, gesture?: string): void {
  attempt(() => changeIfValid(transformParts(poseOf(scene.peek()), selection.peek(), motion), gesture));
}

/** In space: the world's axes that are nearest to the screen's right and up. Seen from above, the second is level. */
export function screenAxes(): number[][] {
  const { right, up, toward, layout } = projection.peek();
  const vertical = verticalAxis(layout);
  const level = spatialAxes.filter((axis) => dot(axis, vertical) === 0);
  const across = level[nearestAxis(level, right)];
  const away = Math.abs(dot(toward, vertical)) < 0.12 ? vertical : cross3(vertical, across);
  return [facing(across, right), facing(away, up)];
}

/** A vector of the world that goes so many steps of the grid to the right and up. */
function steps(right: number, up: number): number[] {
  const view = projection.peek();
  const step = stepOf();
  if (isSpatial.peek()) return tidy(fromPlane({ point: [0, 0, 0], axes: screenAxes() }, [step * right, step * up]));
  return onGrid(
    view.right.map((value, axis) => step * (right * value + up * view.up[axis])),
    step / 100,
  );
}

export const nudge = (right: number, up: number): void => transformSelection({ shift: steps(right, up) });

export function deleteSelection(): void {
  change(removeParts(scene.peek(), selection.peek(), sketch.peek()));
  announcement.value = "Deleted.";
}

export function selectAll(): void {
  selection.value = new Set([...scene.peek().parts.keys()].filter((part) => !isFlatGround(part)));
}

/** Selects the next part, or the one before, and brings it into view. */
export function selectNext(step: 1 | -1): void {
  const { parts } = scene.peek();
  const from = [...selection.peek()].at(-1) ?? (step > 0 ? -1 : 0);
  const index = (from + step + parts.length) % parts.length;
  selection.value = new Set([index]);
  announcement.value = `${parts[index].type} ${parts[index].id ?? ""}, ${index + 1} of ${parts.length}`;
  const view = projection.peek();
  const box = selectionBox();
  if (box && (box.right < 0 || box.left > view.width || box.bottom < 0 || box.top > view.height)) {
    camera.value = panned(view, (view.width - box.left - box.right) / 2, (view.height - box.top - box.bottom) / 2);
  }
}

export const followable = (): number | undefined =>
  [...selection.value].find((index) => sketch.value.layout.parts[index]?.nodeCount > 0);
export const isFollowed = (): boolean =>
  follow.value !== undefined &&
  (followable() === undefined || scene.value.parts[followable() ?? 0].id === follow.value);

export function toggleFollow(): void {
  const index = followable();
  if (index === undefined || isFollowed()) {
    setFollow(undefined);
    return;
  }
  const { id, type } = scene.peek().parts[index];
  if (id === undefined) change(renamePart(scene.peek(), index, freshName(scene.peek(), type)));
  setFollow(scene.peek().parts[index].id);
}

/** Tables go with their points, since another tab has not got their files. */
const portable = (of: Scene): Scene => withTablesInside(of, work.peek().files);

export const copiedText = (): string => JSON.stringify(copyParts(portable(scene.peek()), selection.peek()));

/** The middle of the places that some parts give. */
function middleOf(pose: Pose, indices: number[]): number[] | undefined {
  const places = indices
    .map((index) => pose.scene.parts[index])
    .filter((part) => !isHalfSpace(part))
    .flatMap((part) =>
      fieldsOf(part.type).flatMap(({ name, kind, role }): readonly (Json | undefined)[] => {
        const value = role === "point" ? part[name] : undefined;
        return kind === "points" && isList(value) ? value : [value];
      }),
    )
    .filter(isList)
    .map((place) => pose.vector(place));
  if (places.length === 0) return undefined;
  const bound = (pick: typeof Math.min) =>
    places.reduce((most, place) => most.map((value, axis) => pick(value, place[axis])));
  return between(bound(Math.min), bound(Math.max));
}

/** The shift to the right that takes some parts clear of where they are. */
function asideOf({ scene, files }: Pose, indices: number[]): number[] {
  const picture = engine.sketch({ text: textOf(scene), files });
  const [right] = isSpatial.peek() ? screenAxes() : [projection.peek().right];
  let [least, most] = [Infinity, -Infinity];
  for (const part of indices.map((index) => picture.layout.parts[index])) {
    const corners = cornersOf(part);
    const margin = corners ? 0 : reachOf(part);
    for (let node = part.firstNode; node < part.firstNode + part.nodeCount; node++) {
      for (const at of corners ?? [undefined]) {
        const along = dot(right, pointOf(picture, { node, at }));
        [least, most] = [Math.min(least, along - margin), Math.max(most, along + margin)];
      }
    }
  }
  return least > most ? steps(3, 3) : steps(Math.round((most - least) / stepOf()) + 3, 0);
}

/** The point under a pixel; in space, at the height of another point. */
function placeUnder([x, y]: Vector, other: Vector): number[] {
  const view = projection.peek();
  const ray = { origin: view.toWorld(x, y, other), toward: view.toward };
  const level = isSpatial.peek() && { point: other, axes: axesAbout(verticalAxis(view.layout)) };
  return level && !isEdgeOn(level, view.toward) ? meet(ray, level) : ray.origin;
}

/** Pastes under the mouse if it is given, and else beside the original. */
export function pasteText(text: string, place?: Vector): void {
  attempt(() => {
    const read = readCopy(text);
    if (!read) throw new Refusal("The clipboard holds no parts.");
    if (Number(read.hooke) > formatVersion) throw new Refusal("Those parts are from a newer Hooke.");
    const copy = portable(upgradedWork({ scene: read, files: work.peek().files }).scene);
    const first = scene.peek().parts.length;
    const dangling = danglingChanges(scene.peek(), copy);
    const pose = poseOf(pasteParts(scene.peek(), copy, portable(scene.peek()).tables));
    if ((pose.number(copy.dimensions) || 2) !== pose.dimensions) {
      throw new Refusal("Those parts are from a scene with another number of dimensions.");
    }
    const indices = [...pose.scene.parts.keys()].slice(first);
    if (indices.length === 0) throw new Refusal(`The scene has ${copy.parts[0].type} already.`);
    const middle = middleOf(pose, indices);
    const target = place && middle && placeUnder(place, middle);
    const shift = middle && target ? onGrid(minus(target, middle), stepOf()) : asideOf(pose, indices);
    const movable = indices.filter((index) => !isHalfSpace(pose.scene.parts[index]));
    batch(() => {
      changeIfValid(transformParts(pose, movable, { shift }));
      selection.value = new Set(indices);
    });
    for (const { when, at } of dangling)
      notify(
        `The change ${when ? `when ${when}` : `at ${at}`} is left out: it reads a part that is not here.`,
        "warning",
      );
  });
}
