import { parse } from "jsonc-parser";
import { ownerFinder } from "../model/owners";
import {
  changesOf,
  definitionsOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Part,
  type Scene,
  sections,
  without,
} from "../model/scene";
import { isBlank, traitsOf } from "../model/traits";
import { definitionsShownBy, parametersSetBy, partsReadBy, partsShownBy } from "./copy";
import { nameGiver, type Rewrite, rewriteScene } from "./references";

/** The scene in a clipboard's text, if it holds one. */
export function readCopy(text: string): Scene | undefined {
  const value: Json | undefined = parse(text, [], { allowTrailingComma: true });
  const isPart = (part: Json) => isObject(part) && typeof part.type === "string" && typeof (part.id ?? "") === "string";
  if (!isObject(value) || !isList(value.parts) || value.parts.length === 0 || !value.parts.every(isPart))
    return undefined;
  const areMaps = sections.every((section) => value[section] === undefined || isObject(value[section]));
  return areMaps && (value.changes === undefined || (isList(value.changes) && value.changes.every(isObject)))
    ? (value as Scene)
    : undefined;
}

const listOf = (value: Json | undefined): readonly Json[] => (isList(value) ? value : []);
const contentKey = (entry: Json): string => JSON.stringify(isObject(entry) ? without(entry, "id") : entry);

/** Whether an output's owner is in one of these scenes. */
function knownIn(...scenes: Scene[]): (name: string) => boolean {
  const ownerOf = ownerFinder(scenes.flatMap(({ parts }) => parts));
  return (name) => name === "energy" || name === "momentum" || ownerOf(name) !== undefined;
}

/** The copy's changes that wait on a part which neither it nor the scene has. They cannot be pasted. */
export function danglingChanges(scene: Scene, copy: Scene): JsonObject[] {
  const isKnown = knownIn(scene, copy);
  return changesOf(copy).filter((change) => !partsReadBy(change).every(isKnown));
}

type GiveName = ReturnType<typeof nameGiver>;
const stemOf = (name: string): string => name.replace(/[\d_]+$/, "") || "_";

function withFreeIds(copy: Scene, scene: Scene, giveName: GiveName): Scene {
  const [ownerHere, ownerInCopy] = [ownerFinder(scene.parts), ownerFinder(copy.parts)];
  const isTaken = (id: string) =>
    ownerHere(id) !== undefined || scene.parts.some((part) => part.id?.startsWith(`${id}_`));
  const ids = copy.parts.map(({ id }) => (id !== undefined && isTaken(id) ? giveName(stemOf(id)) : id));
  const rename: Rewrite = (name, kind) => {
    const owner = kind === "part" ? ownerInCopy(name) : undefined;
    return owner === undefined ? name : ids[owner] + name.slice(copy.parts[owner].id?.length);
  };
  const parts = copy.parts.map((part, index) => (part.id ? { ...part, id: ids[index] } : part));
  return rewriteScene({ ...copy, parts }, rename);
}

/** All that decides a definition's values, but for the changes that are `ignored`. */
function meaningOf(scene: Scene, name: string, ignored: (change: JsonObject) => boolean): string {
  const setters = changesOf(scene).filter((change) => parametersSetBy(change).includes(name) && !ignored(change));
  return JSON.stringify([...sections.map((section) => scene[section]?.[name]), setters.map(contentKey)]);
}

/**
 * Renames the definitions whose names mean something else in the scene, and then those that read them. A
 * change that `wasCut` from the scene goes back to the parameters that it set.
 */
function withOwnDefinitions(
  copy: Scene,
  scene: Scene,
  giveName: GiveName,
  wasCut: (change: JsonObject) => boolean,
): Scene {
  const taken = definitionsOf(scene);
  const clashing = Object.keys(definitionsOf(copy)).filter(
    (name) => Object.hasOwn(taken, name) && meaningOf(copy, name, wasCut) !== meaningOf(scene, name, () => false),
  );
  if (clashing.length === 0) return copy;
  const names = new Map(clashing.map((name) => [name, giveName(stemOf(name))]));
  const renamed = rewriteScene(copy, (name, kind) => (kind !== "part" && names.get(name)) || name);
  const rekeyed = (entries: JsonObject = {}) =>
    Object.fromEntries(Object.entries(entries).map(([name, entry]) => [names.get(name) ?? name, entry]));
  const next = { ...renamed, ...Object.fromEntries(sections.map((section) => [section, rekeyed(renamed[section])])) };
  return withOwnDefinitions(next, scene, giveName, wasCut);
}

/** The list with the entries that it lacks; undefined if it lacks none. */
function extended(list: Json | undefined, entries: readonly Json[]): Json[] | undefined {
  const present = new Set(listOf(list).map(contentKey));
  const added = entries.filter((entry) => !present.has(contentKey(entry)));
  return added.length > 0 ? [...listOf(list), ...added] : undefined;
}

/**
 * Appends a copy's parts, under new ids where theirs are taken. It shares the scene's parameters and tables where they
 * are the same, and else keeps its own. `tables` are the scene's, written as a copy of them would be. A part of which
 * a scene has only one is left out if it has that.
 */
export function pasteParts(scene: Scene, given: Scene, tables = scene.tables): Scene {
  const dangling = danglingChanges(scene, given);
  const isRepeat = ({ type }: Part) => traitsOf(type).isUnique && scene.parts.some((part) => part.type === type);
  const parts = given.parts.filter((part) => !isRepeat(part));
  const whole = { ...given, parts, changes: changesOf(given).filter((change) => !dangling.includes(change)) };
  const giveName = nameGiver({
    ...scene,
    parameters: { ...scene.parameters, ...definitionsOf(whole) },
    parts: [...scene.parts, ...whole.parts],
    changes: [...changesOf(scene), ...whole.changes],
  });
  const ownerInCopy = ownerFinder(whole.parts);
  const keepsId = (name: string) => ownerInCopy(name) !== undefined;
  const wasCut = (change: JsonObject) => partsReadBy(change).some(keepsId);
  const copy = withOwnDefinitions(withFreeIds(whole, scene, giveName), { ...scene, tables }, giveName, wasCut);

  const result: Record<string, Json | undefined> = { ...scene, parts: [...scene.parts, ...copy.parts] };
  for (const key of sections) {
    const added = without(copy[key] ?? {}, ...Object.keys(scene[key] ?? {}));
    if (Object.keys(added).length > 0) result[key] = { ...scene[key], ...added };
  }
  const ids = new Set([...scene.parts, ...changesOf(scene)].map(({ id }) => id));
  const changes = extended(
    scene.changes,
    changesOf(copy).map((change) => (ids.has(change.id) ? without(change, "id") : change)),
  );
  // Records and plots come back with parts that were cut, and are not doubled with parts that are.
  const isKnown = knownIn(scene, copy);
  const isBrought = (name: string) =>
    (["signals", "states"] as const).some(
      (key) => whole[key]?.[name] !== undefined && scene[key]?.[name] === undefined,
    );
  const isWanted = (entry: Json) => {
    const names = partsShownBy(entry);
    return names.every(isKnown) && (names.some(keepsId) || definitionsShownBy(entry).some(isBrought));
  };
  // A first entry would replace the default record of the parts that are there.
  const record = (scene.record || isBlank(scene)) && extended(scene.record, listOf(copy.record).filter(isWanted));
  const plots = extended(
    scene.view?.plots,
    listOf(copy.view?.plots).filter((plot) => isObject(plot) && isWanted(plot)),
  );
  return {
    ...result,
    ...(changes && { changes }),
    ...(record && { record }),
    ...(plots && { view: { ...scene.view, plots } }),
  } as Scene;
}
