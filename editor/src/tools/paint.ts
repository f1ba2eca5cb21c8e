// Turns a tool's draft into a preview, or into an edit.

import { batch, effect } from "@preact/signals";
import { changeIfValid } from "../document/commit";
import { Pose } from "../document/pose";
import { Refusal } from "../document/refusal";
import { atRest } from "../document/rest-pose";
import { bearsOnStages, dueArmings, restaged } from "../document/stages";
import { liveFields, scene, work } from "../document/store";
import { transformParts } from "../document/transform";
import { onGrid, scaled, type Vector } from "../math/vectors";
import { pointOf } from "../model/geometry";
import { nodeNameOf } from "../model/nodes";
import type { Part, Scene } from "../model/scene";
import { isBlank, traitsOf } from "../model/traits";
import { strokeRing, takePen } from "../painting/accent";
import { Draft } from "../painting/draft";
import { holdsAt, markHold } from "../painting/marks";
import { Preview } from "../painting/preview";
import { type SnapTarget, snapTargetAt } from "../painting/snap-targets";
import { isSeam } from "../painting/space/shapes";
import { targetInSpace } from "../painting/space/targets";
import { partModules } from "../parts";
import { valueInRun } from "../run/parameters";
import { hasBegun, picture } from "../run/player";
import { notify } from "../ui";
import { follow, projection, saveCamera } from "../viewport/view";
import { attempt, isPictureCurrent, type Pointer, reachOf, snapped, stepOf, worldOf } from "./behaviour";
import { isSpatial, snappingOf, weldsToFaces } from "./space/aids";
import { markInSpace } from "./space/marks";

export function snapTargetOf(pointer: Pointer, point: Vector = worldOf(pointer)): SnapTarget {
  if (isSpatial.value) return targetInSpace(picture.value, snappingOf(pointer));
  const reach = reachOf(pointer) / projection.value.scale;
  return snapTargetAt(picture.value, point, { snapped: snapped(point, pointer), reach, isFree: pointer.isFree });
}

/** Where a stroke starts. */
export const startOf = (pointer: Pointer, isShape = false): SnapTarget =>
  isSpatial.value ? targetInSpace(picture.value, snappingOf(pointer), isShape) : snapTargetOf(pointer);

/** A snap target keeps to its node as that moves. */
export function present(target: SnapTarget): SnapTarget {
  const [top] = target.hits;
  return top ? { ...target, point: pointOf(picture.value, top) } : target;
}

export function draftOf(build: (draft: Draft) => void): Draft {
  if (!isPictureCurrent()) throw new Refusal("The run has not taken the last edit. Reset it to go on painting.");
  const draft = new Draft(scene.value, work.value.files, picture.value, projection.value.scale);
  Object.assign(draft, { weldsToFaces: weldsToFaces.value, canRise: !hasBegun.value });
  build(draft);
  return draft;
}

/** Marks what links' ends would attach to, or else where they would be. */
export function markTargets(context: CanvasRenderingContext2D, targets: SnapTarget[]): void {
  takePen(context);
  for (const target of targets) {
    const [hold] = holdsAt(target);
    if (isSpatial.value) markInSpace(context, target);
    else if (hold) markHold(context, projection.value, picture.value, hold);
    else strokeRing(context, projection.value.toScreen(target.point), 3, false);
  }
}

/** Shows what would be painted, and what that would attach to. */
export function preview(context: CanvasRenderingContext2D, build: (draft: Draft) => void, targets: SnapTarget[]): void {
  takePen(context);
  try {
    const draft = draftOf(build);
    for (const hold of draft.holds) markHold(context, projection.value, picture.value, hold);
    const outliner = new Preview(context, projection.value, draft.pose, draft.up);
    for (const part of draft.added) {
      const own = partModules.get(part.type)?.preview;
      if (own) own(outliner, part);
      else outliner.plain(part);
    }
    if (isSpatial.value) markTargets(context, targets);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    markTargets(context, targets);
  }
}

/** The first thing painted far from the ground brings the ground into view, unless the user has placed that. */
function withGroundInView(next: Scene): Scene {
  const [ground, ...others] = next.parts;
  const view = projection.peek();
  const isFirstStroke = scene.peek().parts.length === 1 && isBlank(scene.peek()) && !ground.point && !ground.normal;
  const { dimensions, gravity } = view.layout;
  if (!isFirstStroke || dimensions !== 2 || gravity[0] !== 0 || view.toScreen([0, 0])[1] < view.height) return next;
  const floor = onGrid(view.toWorld(0, 0.9 * view.height), stepOf())[1];
  return { ...next, parts: [{ ...ground, point: [0, floor] }, ...others] };
}

/** A joint or a link between two bodies takes the place of the weld that came with drawing one on the other. */
function withoutSeams(next: Scene, draft: Draft): Scene {
  const { added } = draft;
  const pairOf = ({ a, b }: Part) => String([nodeNameOf(a), nodeNameOf(b)].sort());
  const joined = new Set(added.filter(({ id, type }) => !isSeam(id) && !traitsOf(type).onlyMeasures).map(pairOf));
  const parts = next.parts.filter(
    (part) => !(isSeam(part.id) && traitsOf(part.type).joins === "frames" && joined.has(pairOf(part))),
  );
  if (parts.length === next.parts.length) return next;
  if (!added.some((part) => traitsOf(part.type).joins || bearsOnStages(part)))
    draft.notice ??= "This link has taken the place of the weld between its two bodies. Paint a weld to keep both.";
  return { ...next, parts };
}

function lifted(next: Scene, { rise, host, up, files }: Draft): Scene {
  const index = next.parts.findIndex(({ id }) => id === nodeNameOf(host?.attachment));
  return rise > 0 && index >= 0 ? transformParts(new Pose(next, files), [index], { shift: scaled(up, rise) }) : next;
}

export function paint(build: (draft: Draft) => void): boolean {
  return attempt(() =>
    batch(() => {
      if (isBlank(scene.peek())) saveCamera();
      const draft = draftOf(build);
      const { scene: rested, live } = atRest(draft.pose, scene.peek().parts.length, draft.host);
      const next = withGroundInView(lifted(withoutSeams(rested, draft), draft));
      const isFollowed = draft.vehicle !== undefined && follow.peek() === undefined;
      const followed = isFollowed ? { ...next, view: { ...next.view, follow: draft.vehicle } } : next;
      const staged = draft.added.some(bearsOnStages) ? restaged(followed) : followed;
      // A change waits for its condition to become true, so a mount that has missed its arming starts armed.
      for (const armed of dueArmings(staged, (held) => valueInRun(held) === 0))
        if (scene.peek().parameters?.[armed] === undefined) live.set(armed, [{ field: "value", written: 0, live: 1 }]);
      changeIfValid(staged);
      if (draft.notice) notify(draft.notice);
      if (!hasBegun.peek()) return;
      // An id that is used again must not inherit from a part that was deleted.
      const others = [...liveFields.peek()].filter(([id]) => !draft.added.some((part) => part.id === id));
      liveFields.value = new Map([...others, ...live]);
    }),
  );
}

effect(() => {
  if (!hasBegun.value && liveFields.peek().size > 0) liveFields.value = new Map();
});
