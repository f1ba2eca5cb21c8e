// What is copied is a scene of its own, so a file's text can be pasted too.

import { attachmentsOf, partsNamedBy, withoutReferences } from "../model/declarations";
import { nodeNameOf } from "../model/nodes";
import { ownerFinder } from "../model/owners";
import { isList, isObject, type Json, type JsonObject, type Part, type Scene } from "../model/scene";
import { namesIn, rewriteChange, rewriteOutputs, rewriteScene, within } from "./references";

const picked = (object: JsonObject = {}, names: ReadonlySet<string>): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([name]) => names.has(name)));

export const parametersSetBy = ({ set }: JsonObject): string[] => (isObject(set) ? Object.keys(set) : []);
export const partsReadBy = (change: Json): string[] => [...namesIn<Json>(change, rewriteChange, "part")];
export const partsShownBy = (entry: Json): string[] => [...namesIn<Json>(entry, rewriteOutputs, "part")];
export const definitionsShownBy = (entry: Json): string[] => [...namesIn<Json>(entry, rewriteOutputs, "parameter")];

/** The chosen parts, the nodes that they hang on, and the links and couplings among those. */
function withAttached(scene: Scene, indices: Iterable<number>): Set<number> {
  const ownerOf = ownerFinder(scene.parts);
  const owners = (part: Part) =>
    [...attachmentsOf(part), ...partsNamedBy(part)].flatMap((end) => ownerOf(nodeNameOf(end) ?? "") ?? []);
  const taken = new Set(indices);
  const chosen = new Set(taken);
  // A set's loop also visits what is added during it.
  for (const index of taken) for (const owner of owners(scene.parts[index])) taken.add(owner);
  scene.parts.forEach((part, index) => {
    const ends = owners(part);
    if (ends.length > 0 && ends.every((owner) => chosen.has(owner))) taken.add(index);
  });
  scene.parts.forEach((part, index) => {
    if (partsNamedBy(part).length > 0 && owners(part).every((owner) => taken.has(owner))) taken.add(index);
  });
  return taken;
}

/** Some parts with all that belongs to them: their parameters, tables, signals, states, changes, records and plots. */
export function copyParts(scene: Scene, indices: Iterable<number>): Scene {
  const ownerOf = ownerFinder(scene.parts);
  const taken = withAttached(scene, indices);
  const isTaken = (name: string) => taken.has(ownerOf(name) ?? -1);
  const parts = scene.parts
    .filter((_, index) => taken.has(index))
    .map((part) => withoutReferences(part, (name) => !isTaken(name)));

  let copy: Scene = { hooke: scene.hooke, dimensions: scene.dimensions, parts };
  const isCopied = (name: string) => (copy.signals?.[name] ?? copy.states?.[name]) !== undefined;
  const about = (list: Json | undefined) =>
    (isList(list) ? list : []).filter(
      (one) => partsShownBy(one).some(isTaken) || definitionsShownBy(one).some(isCopied),
    );
  for (let size = -1; size < JSON.stringify(copy).length; ) {
    size = JSON.stringify(copy).length;
    const used = namesIn(copy, (some, rewrite) => rewriteScene(some, within(scene, rewrite)), "parameter");
    const changes = (isList(scene.changes) ? scene.changes : []).filter(
      (change) =>
        isObject(change) &&
        (parametersSetBy(change).some((name) => used.has(name)) || partsReadBy(change).some(isTaken)),
    );
    const tables = picked(scene.tables, namesIn(copy, rewriteScene, "table"));
    copy = { ...copy, parameters: picked(scene.parameters, used), tables, changes };
    for (const section of ["signals", "states"] as const)
      if (scene[section]) copy = { ...copy, [section]: picked(scene[section], used) };
    // A record or a plot may be a formula, whose own definitions the next round takes.
    const [record, plots] = [about(scene.record) as string[], about(scene.view?.plots)];
    copy = { ...copy, ...(record.length > 0 && { record }), ...(plots.length > 0 && { view: { plots } }) };
  }
  return copy;
}
