import type { Layout } from "../engine/picture";
import type { Scene } from "../model/scene";
import { isHalfSpace } from "../model/traits";

/** A flat ground without a `normal` faces against gravity. This writes each one down, so that gravity can change. */
export function withGroundsFixed(scene: Scene, layout: Layout): Scene {
  const parts = scene.parts.map((part, index) => {
    const normal = layout.parts[index]?.fields.normal;
    const isFree = isHalfSpace(part) && part.normal === undefined;
    return isFree && normal ? { ...part, normal: normal.map((value) => value + 0) } : part;
  });
  return parts.some((part, index) => part !== scene.parts[index]) ? { ...scene, parts } : scene;
}
