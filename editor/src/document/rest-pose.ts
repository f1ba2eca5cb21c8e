// Parts are painted on the machine as it is shown, perhaps in mid-run. The scene holds them on the machine at rest.

import { composed, turnedBy } from "../math/rotations";
import { minus, moved, rotated, scaled, type Vector } from "../math/vectors";
import { nodeNameOf } from "../model/nodes";
import type { Json, Scene } from "../model/scene";
import { isObject } from "../model/scene";
import { hasFrame } from "../model/traits";
import { Pose } from "./pose";
import { repairParts } from "./repair";
import { withOrientation } from "./space/orientations";
import type { LiveField } from "./store";

/** What new nodes were painted on, and how fast that was moving. */
export interface Host {
  attachment: Json;
  velocity: Vector;
}

interface RestPose {
  scene: Scene;
  /** What differs in the run. */
  live: Map<string, LiveField[]>;
}

/** Carries the parts from `firstNew` on back to the written pose. */
export function atRest(shown: Pose, firstNew: number, host?: Host): RestPose {
  const { scene, files } = shown;
  const name = nodeNameOf(host?.attachment);
  const [now, then] = [shown.frame(name), new Pose(scene, files).frame(name)];
  // What hangs from a centre does not turn with it.
  const turn = isObject(host?.attachment) ? then.angle - now.angle : 0;
  const spin =
    isObject(host?.attachment) && now.rotation && composed(then.rotation ?? [0, 0, 0], scaled(now.rotation, -1));
  const parts = scene.parts.map((part, index) => {
    if (index < firstNew || part.position === undefined || !host) return part;
    const offset = minus(shown.vector(part.position), now.position);
    const position = moved(then.position, spin ? turnedBy(spin, offset) : rotated(offset, turn));
    const placed = { ...part, position: shown.rewritten(part.position, position) };
    if (!spin || Math.hypot(...spin) < 1e-9 || !hasFrame(part.type)) return placed;
    return withOrientation(placed, composed(spin, shown.rotation(part.orientation)));
  });
  const rested = repairParts(shown, new Pose({ ...scene, parts }, files), (index) => index >= firstNew);

  const live = new Map<string, LiveField[]>();
  for (let index = firstNew; index < parts.length; index++) {
    const [painted, written] = [scene.parts[index], rested.parts[index]];
    const moving = host && painted.mass !== undefined ? { ...painted, velocity: host.velocity } : painted;
    const fields = Object.keys({ ...moving, ...written })
      .map((field) => ({ field, written: written[field], live: (moving as typeof painted)[field] }))
      .filter((field) => JSON.stringify(field.written) !== JSON.stringify(field.live));
    if (painted.id && fields.length > 0) live.set(painted.id, fields);
  }
  return { scene: rested, live };
}
