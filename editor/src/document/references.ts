// Finds and rewrites the names in a scene. It reads only the names in an expression; the engine evaluates.

import { engine } from "../engine/page-engine";
import type { FieldDeclaration } from "../engine/types";
import { fieldsOf, isAttachmentList, membersIn, namesFile } from "../model/declarations";
import { ownerFinder } from "../model/owners";
import type { Json, JsonObject, Scene, Section } from "../model/scene";
import { changesOf, definitionsOf, isList, isObject } from "../model/scene";
import { parameterNames, splitAtQuantities } from "./quantities";

type NameKind = "part" | "parameter" | "table";
export interface Rewrite {
  /** Returns the name that should stand in its place. In an expression, an empty name turns the whole term into 0. */
  (name: string, kind: NameKind): string;
  /** The scene's, which decide where a unit ends: see `splitAtQuantities`. */
  parameters?: readonly string[];
}

/** The rewrite, for expressions that stand beside the scene's parameters. */
export const within = ({ parameters }: Scene, rewrite: Rewrite): Rewrite =>
  Object.assign((name: string, kind: NameKind) => rewrite(name, kind), { parameters: parameterNames(parameters) });

/** Whatever does not change stays the same object. */
function mapValues<T extends Json | undefined>(value: T, map: (item: Json, key: string) => Json): T {
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value) as [string, Json][];
  const after = before.map(([key, item]) => [key, map(item, key)] as const);
  if (after.every(([, item], i) => item === before[i][1])) return value;
  return (Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after)) as T;
}

const number = String.raw`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;
const word = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const token = new RegExp(String.raw`${number}|(${word})(\.${word}|\s*\()?`, "gu");

function rewriteExpression(text: string, rewrite: Rewrite): string {
  const { parameters = [] } = rewrite;
  const rename = (whole: string, name: string | undefined, after = "") => {
    if (!name) return whole;
    const next = rewrite(name, after === "" ? "parameter" : after.startsWith(".") ? "part" : "table");
    return next === "" ? "0" : next + after;
  };
  const pieces = splitAtQuantities(text, parameters).map((piece, place) =>
    place % 2 ? piece : piece.replace(token, rename),
  );
  const result = pieces.join("");
  if (result === text || pieces.length === 1) return result;
  // A new name may run on from the unit before it, as `m` does in "2 kg*m".
  const again = splitAtQuantities(
    result,
    parameters.map((name) => rewrite(name, "parameter")),
  );
  if (pieces.every((piece, place) => piece === again[place])) return result;
  return pieces.map((piece, place) => (place % 2 ? `(${piece})` : piece)).join("");
}

export function rewriteExpressions<T extends Json | undefined>(value: T, rewrite: Rewrite): T {
  if (typeof value === "string") return rewriteExpression(value, rewrite) as T;
  return mapValues(value, (item) => rewriteExpressions(item, rewrite));
}

function rewriteAttachment(value: Json, rewrite: Rewrite): Json {
  if (typeof value === "string") return rewrite(value, "part");
  if (isList(value)) return rewriteExpressions(value, rewrite);
  return mapValues(value, (item, key) =>
    (key === "node" || key === "round" ? rewriteAttachment : rewriteExpressions)(item, rewrite),
  );
}

/** The kinds of field whose text is no expression. */
const wordKinds: readonly FieldDeclaration["kind"][] = ["text", "choice", "color", "names", "column"];

function rewriteFields<T extends JsonObject>(object: T, fields: readonly FieldDeclaration[], rewrite: Rewrite): T {
  return mapValues(object, (value, key) => {
    const field = fields.find(({ name }) => name === key);
    if (!field) return key === "type" || key === "id" ? value : rewriteExpressions(value, rewrite);
    if (isAttachmentList(field)) return mapValues(value, (item) => rewriteAttachment(item, rewrite));
    if (field.kind === "attachment" || field.kind === "node") return rewriteAttachment(value, rewrite);
    if (field.role === "part") return typeof value === "string" ? rewrite(value, "part") : value;
    if (wordKinds.includes(field.kind) || (namesFile(field) && typeof value === "string")) return value;
    if (field.kind === "object" && isList(value))
      return mapValues(value, (item) => (isObject(item) ? rewriteFields(item, field.members, rewrite) : item));
    return isObject(value)
      ? rewriteFields(value, membersIn(field, value), rewrite)
      : rewriteExpressions(value, rewrite);
  });
}

/** Rewrites every name that a part refers to. Its own id stays. */
export const rewritePart = <T extends JsonObject>(part: T, rewrite: Rewrite): T =>
  rewriteFields(part, fieldsOf(part.type), rewrite);

/** Rewrites outputs' names such as "car.x", and expressions of them, at any depth. */
export function rewriteOutputs<T extends Json | undefined>(value: T, rewrite: Rewrite): T {
  if (typeof value !== "string") return mapValues(value, (item) => rewriteOutputs(item, rewrite));
  // An id that no expression could name, such as "left wheel", may still stand alone.
  const [, owner, output] = /^([^()*/+^,]+)(\.\p{L}\w*)$/u.exec(value) ?? [];
  const renamed = owner === undefined ? undefined : rewrite(owner, "part");
  return (renamed !== owner ? renamed + output : rewriteExpression(value, rewrite)) as T;
}

const renameKeys = (object: JsonObject, rename: (key: string) => string): JsonObject =>
  Object.keys(object).every((key) => rename(key) === key)
    ? object
    : Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));

export function rewriteChange(change: Json, rewrite: Rewrite): Json {
  return mapValues(change, (value, field) => {
    if (field === "id") return value;
    const rewritten = rewriteExpressions(value, rewrite);
    return isObject(rewritten) ? renameKeys(rewritten, (name) => rewrite(name, "parameter")) : rewritten;
  });
}

/** Rewrites every use of a name, and no definition. */
export function rewriteScene(scene: Scene, given: Rewrite): Scene {
  const rewrite = given.parameters ? given : within(scene, given);
  return mapValues(scene, (value, key) => {
    const members = engine.declarations.scene.find(({ name }) => name === key)?.members ?? [];
    const inEntry = (entry: Json) =>
      isObject(entry) ? rewriteFields(entry, members, rewrite) : rewriteExpressions(entry, rewrite);
    switch (key) {
      case "parts":
        return mapValues(value, (part) => (isObject(part) ? rewritePart(part, rewrite) : part));
      case "parameters":
      case "tables":
      case "signals":
      case "states":
        return mapValues(value, inEntry);
      case "changes":
        return mapValues(value, (change) => rewriteChange(change, rewrite));
      case "run":
      case "damping":
        return inEntry(value);
      case "gravity":
      case "air":
      case "dimensions":
      case "impact_time":
        return rewriteExpressions(value, rewrite);
      case "record":
        return rewriteOutputs(value, rewrite);
      case "view":
        return mapValues(value, (item, field) =>
          field === "follow" && typeof item === "string"
            ? rewrite(item, "part")
            : field === "plots"
              ? rewriteOutputs(item, rewrite)
              : item,
        );
      default:
        return value;
    }
  });
}

/** The names of one kind that a rewriting function comes across. */
export function namesIn<T>(value: T, visit: (value: T, rewrite: Rewrite) => unknown, kind: NameKind): Set<string> {
  const names = new Set<string>();
  visit(value, (name, found) => {
    if (found === kind) names.add(name);
    return name;
  });
  return names;
}

/** Hands out "mass1", "mass2"…, passing over the scene's names and those that it has given. */
export function nameGiver(scene: Scene): (stem: string, isFirstBare?: boolean) => string {
  const taken = new Set<unknown>(Object.keys(definitionsOf(scene)));
  for (const { id } of [...scene.parts, ...changesOf(scene)]) {
    // What is left of a cut chain, "chain1_2", still claims "chain1".
    if (typeof id === "string") taken.add(id).add(id.replace(/(_link)?(_\d+)+$/, ""));
  }
  const counts = new Map<string, number>();
  return (stem, isFirstBare = false) => {
    let count = counts.get(stem) ?? 1;
    const name = () => (isFirstBare && count === 1 ? stem : stem + count);
    while (taken.has(name())) count++;
    counts.set(stem, count);
    taken.add(name());
    return name();
  };
}

export const freshName = (scene: Scene, stem: string, isFirstBare = false): string =>
  nameGiver(scene)(stem, isFirstBare);

/** Gives a part an id, and rewrites all that refers to it or to what it generates. */
export function renamePart(scene: Scene, index: number, id: string): Scene {
  const { type, id: old, ...fields } = scene.parts[index];
  const ownerOf = ownerFinder(scene.parts);
  const named = { ...scene, parts: scene.parts.with(index, { type, id, ...fields }) };
  if (old === undefined) return named;
  return rewriteScene(named, (name, kind) =>
    kind === "part" && ownerOf(name) === index ? id + name.slice(old.length) : name,
  );
}

/** In an expression, a signal or a state is named as a parameter is. */
export function renameDefinition(scene: Scene, section: Section, from: string, to: string): Scene {
  const kind = section === "tables" ? "table" : "parameter";
  const renamed = rewriteScene(scene, (name, found) => (found === kind && name === from ? to : name));
  return { ...renamed, [section]: renameKeys(renamed[section] ?? {}, (name) => (name === from ? to : name)) };
}

/** Whether anything in the scene refers to it. */
export const isUsed = (scene: Scene, kind: NameKind, name: string): boolean =>
  namesIn(scene, rewriteScene, kind).has(name);
