import type { Picture } from "../engine/picture";
import { fieldsOf, isAttaching, partsNamedBy, withoutReferences } from "../model/declarations";
import { nodeNameOf } from "../model/nodes";
import { ownerFinder } from "../model/owners";
import {
  changesOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Part,
  type Scene,
  without,
} from "../model/scene";
import { editingOf } from "./part-editing";
import {
  isUsed,
  namesIn,
  type Rewrite,
  rewriteChange,
  rewriteExpressions,
  rewriteOutputs,
  rewritePart,
  rewriteScene,
} from "./references";
import { bearsOnStages, restaged } from "./stages";

type IsGone = (name: string) => boolean;

/** The parameters that the tools make. They go with the last part that uses them. */
const paintedParameter = /^(throttle|chute|left|right|forward|back|extend|retract|release|held|pace|stride)\d*$/;

/** The part without its references to what is gone; undefined if it cannot do without them. */
function detached(part: Part, isGone: IsGone, drawn?: { picture: Picture; index: number }): Part | undefined {
  if (partsNamedBy(part).some(isGone)) return undefined;
  const isLost = (attachment: Json | undefined) => isGone(nodeNameOf(attachment) ?? "");
  let result: Part | undefined = withoutReferences(part, isGone);
  for (const { name, kind } of fieldsOf(part.type).filter(isAttaching)) {
    const value = part[name];
    const items = kind !== "attachment" && isList(value) ? value : [value];
    if (!result || !items.some(isLost)) continue;
    if (kind === "attachments" && isList(value)) result = { ...result, [name]: value.filter((item) => !isLost(item)) };
    else result = editingOf(part.type).detach?.(result, name, drawn);
  }
  return result;
}

/** Drops the entries of lists that name an output of something gone. A plot goes with its last output or its x. */
function prunedOutputs(value: Json | undefined, isGone: IsGone): Json | undefined {
  if (value === undefined || ![...namesIn(value, rewriteOutputs, "part")].some(isGone)) return value;
  if (isList(value)) {
    const kept = value.flatMap((item) => prunedOutputs(item, isGone) ?? []);
    return kept.length > 0 ? kept : undefined;
  }
  if (!isObject(value)) return undefined;
  const entries = Object.entries(value).map(([key, item]) => [key, prunedOutputs(item, isGone)]);
  return entries.some(([, item]) => item === undefined) ? undefined : Object.fromEntries(entries);
}

/** Sets a key, or takes it out if there is nothing to put in it. */
function withEntry<T extends JsonObject>(object: T, key: string, value: Json | undefined): T {
  if (value === object[key]) return object;
  const isEmpty = value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return isEmpty ? without(object, key) : { ...object, [key]: value };
}

function withChanges(scene: Scene, keep: (change: JsonObject) => boolean): Scene {
  const kept = isList(scene.changes) ? scene.changes.filter((change) => !isObject(change) || keep(change)) : [];
  return changesOf(scene).every(keep) ? scene : withEntry(scene, "changes", kept);
}

/** A painted ram's state goes with it. */
function withoutIdleStates(before: Scene, after: Scene): Scene {
  const isRead = (scene: Scene, name: string) =>
    isUsed({ ...scene, states: without(scene.states ?? {}, name) }, "parameter", name);
  const idle = Object.keys(after.states ?? {}).filter(
    (name) => /^stroke\d+$/.test(name) && isRead(before, name) && !isRead(after, name),
  );
  return idle.length > 0 ? withEntry(after, "states", without(after.states ?? {}, ...idle)) : after;
}

function withoutIdleParameters(before: Scene, after: Scene): Scene {
  const idleIn = (earlier: Scene, later: Scene) => {
    const used = namesIn(later, rewriteScene, "parameter");
    return [...namesIn(earlier, rewriteScene, "parameter")].filter(
      (name) => paintedParameter.test(name) && !used.has(name),
    );
  };
  const unread = idleIn(without(before, "changes"), without(after, "changes"));
  const setsOnlyUnread = ({ set, stop }: JsonObject) =>
    !stop && isObject(set) && Object.keys(set).every((name) => unread.includes(name));
  const result = withChanges(after, (change) => !setsOnlyUnread(change));
  const idle = idleIn(before, result);
  return idle.length > 0 ? withEntry(result, "parameters", without(result.parameters ?? {}, ...idle)) : result;
}

/**
 * Takes parts out, with whatever hangs on them and the changes, records and plots that name them. Their outputs count
 * as 0 in other parts' expressions. `drawn` is the scene's picture.
 */
export function removeParts(scene: Scene, indices: Iterable<number>, drawn?: Picture): Scene {
  const gone = new Set(indices);
  const ownerOf = ownerFinder(scene.parts);
  const isGone = (name: string) => gone.has(ownerOf(name) ?? -1);
  scene.parts.forEach((part, index) => {
    if (editingOf(part.type).goesWith?.(part, scene.parts, gone)) gone.add(index);
  });
  let parts: Part[];
  let count: number;
  // A chain that goes takes its own particles along, and so perhaps more parts.
  do {
    count = gone.size;
    parts = scene.parts.flatMap((part, index) => {
      const kept = gone.has(index) ? undefined : detached(part, isGone, drawn && { picture: drawn, index });
      if (!kept) gone.add(index);
      return kept ?? [];
    });
  } while (gone.size > count);

  const zero: Rewrite = (name, kind) => (kind === "part" && isGone(name) ? "" : name);
  let result: Scene = { ...scene, parts: parts.map((part) => rewritePart(part, zero)) };
  for (const key of ["gravity", "air", "signals", "states"])
    result = withEntry(result, key, rewriteExpressions(scene[key], zero));
  if (isObject(scene.damping) && isGone(nodeNameOf(scene.damping.relative_to) ?? ""))
    result = { ...result, damping: without(scene.damping, "relative_to") };
  result = withChanges(result, (change) => ![...namesIn<Json>(change, rewriteChange, "part")].some(isGone));
  result = withEntry(result, "record", prunedOutputs(scene.record, isGone));
  if (scene.view) {
    const view = withEntry(scene.view, "plots", prunedOutputs(scene.view.plots, isGone));
    result = {
      ...result,
      view: typeof view.follow === "string" && isGone(view.follow) ? without(view, "follow") : view,
    };
  }
  if ([...gone].some((index) => bearsOnStages(scene.parts[index]))) result = restaged(result);
  return withoutIdleParameters(scene, withoutIdleStates(scene, result));
}
