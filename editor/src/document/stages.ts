// Painted mounts divide a machine into stages, which fire and drop in turn. The formulas for that are written afresh
// whenever a mount or an engine comes or goes. Any that the user has given another form are left alone.

import { dot, minus, rounded, unit } from "../math/vectors";
import { attachmentsOf } from "../model/declarations";
import { nodeNameOf } from "../model/nodes";
import { ownerFinder } from "../model/owners";
import { changesOf, isObject, type Json, type JsonObject, type Part, type Scene, without } from "../model/scene";
import { isPrescribed, traitsOf } from "../model/traits";
import { Pose } from "./pose";
import { nameGiver } from "./references";

const paintedThrust = /^([\d.e+-]+)( \* throttle\d*)(?: \* (?:held\d*|\(1 - held\d*\)))*$/;
const paintedDrop = /^(?:(armed\d*) > 0\.5 and )?(release\d*) > 0\.5$/;

export const isStageMount = ({ attached }: Part): boolean => typeof attached === "string" && /^held\d*$/.test(attached);
export const isEngine = ({ thrust }: Part): boolean => typeof thrust === "string" && paintedThrust.test(thrust);
export const bearsOnStages = (part: Part): boolean => isStageMount(part) || isEngine(part);

export const scaledThrust = ({ thrust }: Part, factor: number): string =>
  String(thrust).replace(/^\S+/, (size) => String(rounded(Number(size) * factor)));

/** A mount between two stages. The world is stage −1. */
interface Joint {
  held: string;
  lower: number;
  upper: number;
  upperNode?: string;
}

/** Numbers the stages: what hangs together without mounts. */
function stageFinder({ parts }: Scene): (end: Json | undefined) => number {
  const ownerOf = ownerFinder(parts);
  const parents = [...parts.keys()];
  const stageOf = (end: Json | undefined): number => {
    let index = ownerOf(nodeNameOf(end) ?? "");
    if (index === undefined || isPrescribed(parts[index].type)) return -1;
    while (parents[index] !== index) index = parents[index];
    return index;
  };
  for (const [index, part] of parts.entries()) {
    if (isStageMount(part) || traitsOf(part.type).onlyMeasures) continue;
    const [first, ...others] = [...attachmentsOf(part).map(stageOf), index].filter((stage) => stage >= 0);
    for (const other of others) if (other !== first && parents[other] === other) parents[other] = first;
  }
  return stageOf;
}

/** The stage that an engine pushes ahead goes on. With none to tell, that is a mount's `b`. */
function jointsOf(scene: Scene, stageOf: ReturnType<typeof stageFinder>): Joint[] {
  const pose = new Pose(scene, {});
  const centreOf = (end: Json | undefined) => pose.frame(nodeNameOf(end)).position;
  const joints = scene.parts.filter(isStageMount).map(({ a, b, attached }): Joint => {
    const stages = [stageOf(a), stageOf(b)];
    const engine = scene.parts.find((part) => isEngine(part) && stages.includes(stageOf(part.on)));
    const aim = engine ? unit(pose.inWorld(nodeNameOf(engine.on), pose.vector(engine.direction))) : [];
    const isReversed = stages.includes(-1) ? stages[1] < 0 : dot(aim, unit(minus(centreOf(b), centreOf(a)))) < -0.5;
    const [lower, upper] = isReversed ? stages.toReversed() : stages;
    return { held: String(attached), lower, upper, upperNode: nodeNameOf(isReversed ? a : b) };
  });
  return joints.filter(({ lower, upper }) => lower !== upper);
}

/** A stage, and all that are beyond it one way. */
function beyond(joints: Joint[], stage: number, way: "lower" | "upper"): number[] {
  const reached = new Set([stage]);
  for (const one of reached)
    for (const joint of joints) if (joint[way === "lower" ? "upper" : "lower"] === one) reached.add(joint[way]);
  return [...reached];
}

/** An engine waits for those behind it to be dropped, and stops when one ahead of it takes over. */
function withGatedEngines(scene: Scene, joints: Joint[], stageOf: ReturnType<typeof stageFinder>): Scene {
  const powered = new Set(scene.parts.filter(isEngine).map(({ on }) => stageOf(on)));
  const isPowered = (joint: Joint, way: "lower" | "upper") =>
    beyond(joints, joint[way], way).some((stage) => powered.has(stage));
  const parts = scene.parts.map((part) => {
    if (!isEngine(part)) return part;
    const stage = stageOf(part.on);
    const gates = joints.flatMap((joint) => {
      if (joint.upper === stage && isPowered(joint, "lower")) return ` * (1 - ${joint.held})`;
      return joint.lower === stage && isPowered(joint, "upper") ? ` * ${joint.held}` : [];
    });
    const thrust = String(part.thrust).replace(paintedThrust, `$1$2${[...new Set(gates)].join("")}`);
    return thrust === part.thrust ? part : { ...part, thrust };
  });
  return { ...scene, parts };
}

const onlySet = ({ set }: JsonObject): string => (isObject(set) ? Object.keys(set).join() : "");

/** One press drops one stage: a mount is armed once those behind it have gone and the key is up again. */
function withDropsInTurn(scene: Scene, joints: Joint[]): Scene {
  const giveName = nameGiver(scene);
  let { parameters = {} } = scene;
  const armings = new Map<string, JsonObject | undefined>();
  const drops = changesOf(scene).map((change) => {
    const [, wasArmed, release] = paintedDrop.exec(String(change.when)) ?? [];
    const held = onlySet(change);
    if (!release || !/^held\d*$/.test(held)) return change;
    const { lower } = joints.find((joint) => joint.held === held) ?? {};
    const earlier = new Set(joints.filter((one) => one.upper === lower && one.held !== held).map((one) => one.held));
    if (earlier.size === 0) {
      if (!wasArmed) return change;
      armings.set(wasArmed, undefined);
      parameters = without(parameters, wasArmed);
      return { ...change, when: `${release} > 0.5` };
    }
    const armed = wasArmed ?? giveName("armed", true);
    const when = [...earlier, release].map((name) => `${name} < 0.5`).join(" and ");
    armings.set(armed, { when, set: { [armed]: 1 } });
    parameters = { ...parameters, [armed]: { value: 0 } };
    return { ...change, when: `${armed} > 0.5 and ${release} > 0.5` };
  });
  if (armings.size === 0) return scene;
  const kept = drops.flatMap<JsonObject>((change) =>
    armings.has(onlySet(change)) ? (armings.get(onlySet(change)) ?? []) : change,
  );
  const added = [...armings.values()].flatMap<JsonObject>((change) => (change && !kept.includes(change) ? change : []));
  return { ...scene, parameters, changes: [...kept, ...added] };
}

/** The parameters that arm mounts, of those whose earlier mounts have all gone. */
export function dueArmings(scene: Scene, hasGone: (held: string) => boolean): string[] {
  return changesOf(scene)
    .filter(
      (change) =>
        /^armed\d*$/.test(onlySet(change)) &&
        String(change.when)
          .match(/\bheld\d*/g)
          ?.every(hasGone),
    )
    .map(onlySet);
}

/** The scene with its engines and mounts working in turn, and its camera on the stage that goes on. */
export function restaged(scene: Scene): Scene {
  if (!Object.keys(scene.parameters ?? {}).some((name) => /^held\d*$/.test(name))) return scene;
  const stageOf = stageFinder(scene);
  const joints = jointsOf(scene, stageOf);
  const staged = withDropsInTurn(withGatedEngines(scene, joints, stageOf), joints);
  const followed = stageOf(scene.view?.follow);
  const last = followed < 0 ? followed : beyond(joints, followed, "upper").at(-1);
  const follow = last === followed ? undefined : joints.find(({ upper }) => upper === last)?.upperNode;
  return follow ? { ...staged, view: { ...staged.view, follow } } : staged;
}
