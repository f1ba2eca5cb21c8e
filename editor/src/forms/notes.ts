// The engine's problems and warnings, each tied to the field that it is about.

import { computed } from "@preact/signals";
import { partOnLine, scene, sketch } from "../document/store";
import type { Diagnostic } from "../engine/types";
import { membersOf } from "../files/json";
import { baseName, pathsOf } from "../files/paths";
import { ownerFinder } from "../model/owners";
import type { Json, JsonObject, Scene } from "../model/scene";
import { isList, isObject } from "../model/scene";
import type { Address } from "./address";

export interface Note {
  kind: "problem" | "warning";
  /** An index in the scene's parts; undefined for a setting. */
  part?: number;
  /** Such as "contact.friction" in a part, or "changes.0.when" in the scene. */
  path: string;
  message: string;
}

export const changeName = (entry: Json, index: number): string =>
  (isObject(entry) && typeof entry.id === "string" && entry.id) || `change_${index + 1}`;

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A fault inside a table's or a mesh's file belongs to the field that names the file. */
function inFile(now: Scene, { file, line, message }: Diagnostic): Omit<Note, "kind"> {
  const isIt = (value: Json | undefined) => typeof value === "string" && baseName(value) === baseName(file);
  const told = `${baseName(file)}${line > 0 ? `, line ${line}` : ""}: ${message}`;
  const table = membersOf(now.tables).find(([, entry]) => isObject(entry) && isIt(entry.file));
  if (table) return { path: `tables.${table[0]}.file`, message: told };
  const part = now.parts.findIndex((entry) => Object.values(entry).some(isIt));
  const path = membersOf(now.parts[part]).find(([, value]) => isIt(value))?.[0] ?? "";
  return { part: part < 0 ? undefined : part, path, message: told };
}

export const notes = computed((): Note[] => {
  const { problems, warnings } = sketch.value;
  if (problems.length + warnings.length === 0) return [];
  const now = scene.peek();
  const fileNames = pathsOf(now).map(baseName);
  const changes = isList(now.changes) ? now.changes.map(changeName) : [];
  const ownerOf = ownerFinder(now.parts);
  const locate = (found: Diagnostic): Omit<Note, "kind"> => {
    if (found.file !== "" && fileNames.includes(baseName(found.file))) return inFile(now, found);
    const message = sentence(found.message);
    // What the solver finds has a name and no line.
    const part = found.line === 0 && found.part !== "" ? ownerOf(found.part) : partOnLine(found.line);
    const change = part === undefined ? changes.lastIndexOf(found.part) : -1;
    return { part, message, path: change < 0 ? found.field : `changes.${change}.${found.field}`.replace(/\.$/, "") };
  };
  return [
    ...problems.map((found): Note => ({ kind: "problem", ...locate(found) })),
    ...warnings.map((found): Note => ({ kind: "warning", ...locate(found) })),
  ];
});

/** Those about an address or anything inside it, but for the members that are shown with their own. */
export function notesAt({ parts, path }: Address, except: readonly string[] = []): Note[] {
  if (notes.value.length === 0) return [];
  const chosen = new Set<number | undefined>(parts ?? [undefined]);
  const isUnder = (note: Note, steps: Address["path"]) =>
    steps.length === 0 || `${note.path}.`.startsWith(`${steps.join(".")}.`);
  const found = notes.value.filter(
    (note) => chosen.has(note.part) && isUnder(note, path) && !except.some((name) => isUnder(note, [...path, name])),
  );
  return [...new Map(found.map((note) => [note.message, note])).values()];
}

/** The problems of the fields that read a parameter. The engine blames the field, but the cure may be in the parameter. */
export function notesOnUses(parameter: string): Note[] {
  const isRead = new RegExp(`(?<![\\w.])${parameter.replace(/\W/g, "")}(?![\\w.(])`);
  const now = scene.peek();
  const member = (value: Json | undefined, key: string) => (value as JsonObject | undefined)?.[key];
  const found = notes.value.flatMap((note) => {
    if (note.kind !== "problem" || note.path === "" || note.path.startsWith("parameters")) return [];
    const written = note.path.split(".").reduce(member, note.part === undefined ? now : now.parts[note.part]);
    if (![written].flat().some((value) => typeof value === "string" && isRead.test(value))) return [];
    const owner = note.part === undefined ? "" : `${sketch.peek().layout.parts[note.part]?.name}.`;
    return [{ ...note, message: `${owner}${note.path}: ${note.message}` }];
  });
  return found.slice(0, 2);
}
