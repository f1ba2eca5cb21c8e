// Cuts single links. A chain or a lattice is first written out as plain parts, under the names that it gave them.

import type { Picture } from "../engine/picture";
import { between, distance, rounded, tidy, type Vector } from "../math/vectors";
import { fieldsOf, typedLink } from "../model/declarations";
import { nodePosition } from "../model/geometry";
import { generatedAnchor, generatedParticle, suffixOf } from "../model/nodes";
import {
  definitionsOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Part,
  type Scene,
  without,
} from "../model/scene";
import { isGenerator, isImported, traitsOf } from "../model/traits";
import { dividedFormula, isFormula } from "./formulas";
import { Pose } from "./pose";
import { freshName, rewritePart, within } from "./references";
import { Refusal } from "./refusal";
import { removeParts } from "./remove";

/** A whole part, or one link of a generator, counted from 0. */
export interface Cut {
  part: number;
  link?: number;
}

/** More links than this would make the scene unwieldy. */
const maxWrittenOut = 4000;

const picked = (part: Part, names: string[]): JsonObject =>
  Object.fromEntries(names.filter((name) => name in part).map((name) => [name, part[name]]));

/** A generator's link with values in place of the names that mean something only there. */
function linkAt(scene: Scene, link: Part, middle: Vector, length: Json): Part {
  const [x0, y0 = 0, z0 = 0] = tidy(middle);
  const values = new Map(
    Object.entries(without<JsonObject>({ x0, y0, z0, length0: length }, ...Object.keys(definitionsOf(scene)))),
  );
  const written = (name: string) => `(${values.get(name)})`.replace(/^\(([\d.]+)\)$/, "$1");
  return rewritePart(
    link,
    within(scene, (name, kind) => (kind === "parameter" && values.has(name) ? written(name) : name)),
  );
}

function writtenOut(scene: Scene, id: string, drawn: Picture, index: number): { nodes: Part[]; links: Part[] } {
  const part = scene.parts[index];
  const layout = drawn.layout.parts[index];
  const { firstNode, nodeCount, firstLink, linkCount, fields } = layout;
  const nameOf = (node: number) => id + suffixOf(layout, node - firstNode);
  const look = picked(part, ["render", "color", "z_position"]);
  const motion = picked(part, ["velocity", "radius", "drag", "solid", "contact"]);
  // A formula is divided and not evaluated, so that its parameters still act.
  const shareOf = (name: string, count: number): Json => {
    const written = part[name];
    return isFormula(written, scene) ? dividedFormula(written, count) : rounded(Number(fields[name] ?? 0) / count, 11);
  };
  const mass = part.node_mass ?? shareOf("total_mass", nodeCount || 1);
  const nodes = Array.from({ length: nodeCount }, (_, offset): Part => {
    const node = firstNode + offset;
    const position = tidy(nodePosition(drawn, node));
    return layout.anchors?.includes(node)
      ? { ...generatedAnchor, id: nameOf(node), position, ...look }
      : { ...generatedParticle, id: nameOf(node), mass, position, ...motion, ...look };
  });
  const link = typedLink(isObject(part.link) ? part.link : { type: "rod" });
  const lengthField = fieldsOf(link.type).some(({ name }) => name === "rest_length") ? "rest_length" : "length";
  // Rest lengths are those of the nodes as laid, before any deflection.
  const pose = new Pose(scene, {});
  const deflection = isList(part.deflection) ? part.deflection.map((value) => pose.number(value)) : [];
  const laid = (node: number) =>
    nodePosition(drawn, node).map(
      (value, axis, { length }) => value - (deflection[(node - firstNode) * length + axis] || 0),
    );
  const links = Array.from({ length: linkCount }, (_, offset): Part => {
    const [a, b] = drawn.layout.linkEnds.subarray(2 * (firstLink + offset));
    // During a run "as drawn" would be the present length, so the length is written.
    const length = fields.length ? shareOf("length", linkCount) : rounded(distance(laid(a), laid(b)), 11);
    const isAsDrawn = traitsOf(link.type).isRigidLink;
    return {
      type: link.type,
      id: `${id}_link_${offset + 1}`,
      a: (offset === 0 && part.a) || nameOf(a),
      b: (offset === linkCount - 1 && part.b) || nameOf(b),
      ...(isAsDrawn ? {} : { [lengthField]: length }),
      ...look,
      ...without<JsonObject>(linkAt(scene, link, between(laid(a), laid(b)), length), "type"),
    };
  });
  return { nodes, links };
}

export function cutParts(scene: Scene, cuts: readonly Cut[], drawn: Picture): Scene {
  const parts = [...scene.parts];
  const gone = new Set<number>();
  const firstLinks = new Map<number, number>();
  for (const { part, link } of cuts) {
    if (link === undefined || !isGenerator(scene.parts[part])) {
      gone.add(part);
      continue;
    }
    const { type, linkCount } = drawn.layout.parts[part];
    if (isImported(type)) throw new Refusal(`A ${type}'s links are in its files, and cannot be cut here.`);
    if (linkCount > maxWrittenOut) throw new Refusal(`A ${type} of over ${maxWrittenOut} links cannot be cut.`);
    if (!firstLinks.has(part)) {
      const id = parts[part].id ?? freshName({ ...scene, parts }, parts[part].type);
      const { nodes, links } = writtenOut(scene, id, drawn, part);
      firstLinks.set(part, parts.length + nodes.length);
      parts.push(...nodes, ...links);
      // The names of its nodes and links now belong to the new parts. Only the outputs of the whole go with it.
      parts[part] = { ...generatedAnchor, id };
      gone.add(part);
    }
    gone.add((firstLinks.get(part) ?? 0) + link);
  }
  return removeParts({ ...scene, parts }, gone, drawn);
}
