// What the engine declares about each type of part: its fields, with their kinds and roles.

import { engine } from "../engine/page-engine";
import type { FieldDeclaration, PartDeclaration } from "../engine/types";
import type { Part } from "./scene";
import { isList, type Json, type JsonObject, without } from "./scene";

/** Undefined for an unknown type, and on the report page, which has no engine. */
export const declarationOf = (type: unknown): PartDeclaration | undefined =>
  engine?.declarations.parts.find((declared) => declared.type === type);

/** A part whose type is misspelt may have any part's fields, so that edits still keep its references. */
export function fieldsOf(type: unknown): readonly FieldDeclaration[] {
  const all = () => engine.declarations.parts.flatMap(({ fields }) => fields.map((one) => [one.name, one] as const));
  return declarationOf(type)?.fields ?? [...new Map(all().reverse()).values()];
}

/** A generator's link, which need not name its type. */
export const typedLink = (link: JsonObject = {}): Part => ({ type: "spring", ...link });

/** The fields that may stand inside a field's value: an object's members, or those of a generator's link. */
export const membersIn = (field: FieldDeclaration, value: JsonObject): readonly FieldDeclaration[] =>
  field.kind === "link" ? fieldsOf(typedLink(value).type) : field.members;

/** Whether a text in it is a path. */
export const namesFile = (field: FieldDeclaration): boolean =>
  ["text", "array"].includes(field.kind) && ["file", "nodes", "links", "mesh", "heights", "hull"].includes(field.name);

export const isAttachmentList = ({ kind, role }: FieldDeclaration): boolean =>
  kind === "attachments" || role === "nodes";
/** Whether the part hangs on what the field names. A field of the kind `node` only refers to it. */
export const isAttaching = (field: FieldDeclaration): boolean => field.kind === "attachment" || isAttachmentList(field);

/** All that a part hangs on, in the order of its fields. */
export function attachmentsOf(part: JsonObject): Json[] {
  return fieldsOf(part.type).flatMap((field) => {
    const value = part[field.name];
    if (value === undefined || !isAttaching(field)) return [];
    return isAttachmentList(field) && isList(value) ? value : [value];
  });
}

/** The ids of the other parts that it is made of, as a coupling is of two joints. */
export const partsNamedBy = (part: JsonObject): string[] =>
  fieldsOf(part.type).flatMap(({ name, role }) => {
    const value = part[name];
    return role === "part" && typeof value === "string" ? [value] : [];
  });

/** Whether both its ends attach at one point of the world, its `at`. */
export const hasMeetingPoint = (part: JsonObject): boolean =>
  part.at !== undefined && fieldsOf(part.type).some(({ name, role }) => name === "at" && role === "point");

/** The fields that exist in so many dimensions, with the kinds that they have there. */
export const fieldsIn = (fields: readonly FieldDeclaration[], dimensions: number): FieldDeclaration[] =>
  fields
    .filter((field) => !field.dimensions || field.dimensions === dimensions)
    .map((field) => ({
      ...field,
      kind: dimensions === 3 ? field.spatialKind : field.kind,
      members: fieldsIn(field.members, dimensions),
    }));

export const axisNames = (prefix: string, dimensions: number): string[] =>
  Array.from({ length: dimensions }, (_, axis) =>
    dimensions <= 3 ? prefix + "xyz"[axis] : `${prefix || "x"}${axis + 1}`,
  );

/** The outputs that exist in so many dimensions. Where "vx" is declared without "vy", it stands for every axis. */
export function outputsIn(type: unknown, dimensions: number): PartDeclaration["outputs"] {
  const { group, outputs = [] } = declarationOf(type) ?? {};
  return outputs.flatMap((output) => {
    const isPlanar = group === "Nodes" && output.name.startsWith("ang");
    if (dimensions < output.fewestDimensions || (isPlanar && dimensions !== 2)) return [];
    const stem = /^([vaf]?)x$/.exec(output.name)?.[1];
    if (stem === undefined || outputs.some(({ name }) => name === `${stem}y`)) return [output];
    return axisNames(stem, dimensions).map((name) => ({ ...output, name }));
  });
}

/** The part without its fields of the kind `node` that name these nodes. It can do without them. */
export function withoutReferences(part: Part, isLost: (name: string) => boolean): Part {
  const lost = fieldsOf(part.type).filter(({ kind, name }) => {
    const value = part[name];
    return kind === "node" && typeof value === "string" && isLost(value);
  });
  return lost.length > 0 ? without(part, ...lost.map(({ name }) => name)) : part;
}
