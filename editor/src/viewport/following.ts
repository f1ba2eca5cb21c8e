import { effect, signal, untracked } from "@preact/signals";

import { opening } from "../document/store";
import { type Camera, type Point, Projection, panned } from "../draw/camera";
import { placeOf, trackingCamera } from "../draw/follow";
import type { Picture } from "../engine/picture";
import { hasBegun, picture } from "../run/player";
import { camera, follow, insets, projection } from "./view";

/** While it is set, the camera stays where it is. */
export const isFollowingHeld = signal(false);

/** Where the followed part was when the camera took it up, in the world and on the screen. */
let start: { place: number[]; pixel: Point } | undefined;

/**
 * The camera for an earlier time of the run. It follows from the start again: tracking backwards would leave the part
 * on the far side of the view, with the rest of its machine out of it.
 */
export function rewoundCamera(shown: Picture): Camera {
  const view = projection.peek();
  const place = placeOf(shown, follow.peek());
  if (!start || !place) return view.camera;
  const [x, y] = view.toScreen(start.place);
  const atStart = new Projection(
    panned(view, start.pixel[0] - x, start.pixel[1] - y),
    view.width,
    view.height,
    shown.layout,
  );
  return trackingCamera(atStart, start.place, place, insets.peek());
}

export function startFollowing(): void {
  let last: { name: string; place: number[]; time: number } | undefined;
  /** Where the camera was before it first followed, to which a reset brings it back. */
  let home: { camera: Camera; opening: number } | undefined;
  effect(() => {
    const [shown, name, isRunning] = [picture.value, follow.value, hasBegun.value];
    untracked(() => {
      if (!isRunning && home?.opening === opening.value) camera.value = home.camera;
      if (!isRunning) home = undefined;
      if (!isRunning || last?.name !== name) start = undefined;
      const place = name === undefined ? undefined : placeOf(shown, name);
      const { time } = shown.frame;
      if (isRunning && place) {
        home ??= { camera: camera.value, opening: opening.value };
        start ??= { place, pixel: projection.value.toScreen(place) };
        if (last && last.name === name && !isFollowingHeld.value) {
          camera.value =
            time < last.time ? rewoundCamera(shown) : trackingCamera(projection.value, last.place, place, insets.value);
        }
      }
      last = name !== undefined && place ? { name, place, time } : undefined;
    });
  });
}
