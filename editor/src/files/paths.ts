// The tables, meshes and hulls that a scene reads from other files.

import type { Work } from "../document/store";
import { engine } from "../engine/page-engine";
import { EngineError, type Files, type TableFile } from "../engine/types";
import { namesFile } from "../model/declarations";
import {
  definitionsOf,
  formatVersion,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Scene,
  textOf,
  without,
} from "../model/scene";
import { membersOf } from "./json";

export const isMotorFile = (path: string): boolean => /\.(eng|rse)$/i.test(path);
/** Ground motions and motors have no columns to choose from. */
export const hasColumns = (path: string): boolean => !isMotorFile(path) && !/\.[adv]t2$/i.test(path);
export const baseName = (path: string): string => path.slice(path.search(/[^/\\]*$/));
export const fileAt = (files: Files, path: unknown): Uint8Array | undefined =>
  typeof path === "string" && Object.hasOwn(files, path) ? files[path] : undefined;

function withTables(scene: Scene, change: (table: JsonObject, name: string) => JsonObject): Scene {
  if (!isObject(scene.tables)) return scene;
  const tables = membersOf(scene.tables).map(([name, table]): [string, Json] => [
    name,
    isObject(table) ? change(table, name) : table,
  ]);
  return { ...scene, tables: Object.fromEntries(tables) };
}

/** The scene with each path that it names replaced. */
export function withPaths(scene: Scene, replace: (path: string) => string): Scene {
  const replaced = <Holder extends JsonObject>(holder: Holder, names: string[] = []): Holder => {
    const paths = names.flatMap((name) => (typeof holder[name] === "string" ? [[name, replace(holder[name])]] : []));
    return paths.length > 0 ? { ...holder, ...Object.fromEntries(paths) } : holder;
  };
  const fileFields = new Map(
    engine.declarations.parts.map(({ type, fields }) => [type, fields.filter(namesFile).map(({ name }) => name)]),
  );
  const inShape = (shape: Json): Json =>
    isList(shape) ? shape.map(inShape) : isObject(shape) ? replaced(shape, ["hull"]) : shape;
  const parts = scene.parts.map((part) => {
    const named = replaced(part, fileFields.get(part.type));
    return part.shape === undefined ? named : { ...named, shape: inShape(part.shape) };
  });
  return withTables({ ...scene, parts }, (table) => replaced(table, ["file"]));
}

export function pathsOf(scene: Scene): string[] {
  const paths = new Set<string>();
  withPaths(scene, (path) => {
    paths.add(path);
    return path;
  });
  return [...paths];
}

export const missingFiles = ({ scene, files }: Pick<Work, "scene" | "files">): string[] =>
  pathsOf(scene).filter((path) => !fileAt(files, path));

/** Those of the files that the scene still names. */
export function usedFiles({ scene, files }: Pick<Work, "scene" | "files">): Files {
  const paths = pathsOf(scene);
  return Object.fromEntries(Object.entries(files).filter(([path]) => paths.includes(path)));
}

/** A table's file as the engine reads it in this scene; undefined if it has none, or that is missing or faulty. */
export function tableFile(scene: Scene, name: string, files: Files): TableFile | undefined {
  const table = scene.tables?.[name];
  try {
    return isObject(table) && fileAt(files, table.file)
      ? engine.readTable({ text: textOf(scene), files }, name)
      : undefined;
  } catch (error) {
    if (error instanceof EngineError) return undefined;
    throw error;
  }
}

/** A scene of nothing but this table, whose name is "alone". */
export const sceneOfTable = (table: JsonObject): Scene => ({
  hooke: formatVersion,
  tables: { alone: table },
  parts: [],
});

/** The keys that read a file's numbers as they are written. */
export const asWritten = { x_unit: "1", y_unit: "1" };

/** The scene with the points of its tables written into it, in SI, but for the files that are to stay files. */
export function withTablesInside(scene: Scene, files: Files, staying: readonly string[] = []): Scene {
  return withTables(scene, (table, name) => {
    const read = typeof table.file === "string" && !staying.includes(table.file) && tableFile(scene, name, files);
    return read
      ? { points: read.points, ...without(table, "file", "x", "y", "x_unit", "y_unit", "dt", "motor") }
      : table;
  });
}

/** A name like `wanted` that expressions can use, and that no parameter or table has. */
export function freeName(scene: Scene, wanted: string): string {
  const stem = wanted.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^(?=\d|$)/, "table_");
  const taken = new Set(Object.keys(definitionsOf(scene)));
  const isBuiltIn = (name: string) =>
    engine
      .sketch({ text: JSON.stringify({ hooke: formatVersion, parameters: { [name]: 1 }, parts: [] }), files: {} })
      .problems.some(({ field }) => field === `parameters.${name}`);
  let name = isBuiltIn(stem) ? `${stem}_1` : stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}
