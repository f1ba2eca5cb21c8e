// What sort of thing each type of part is. Code outside `parts` asks these questions, and never for a type's name.

import type { PartLayout } from "../engine/picture";
import { declarationOf } from "./declarations";
import type { Part, Scene } from "./scene";

export interface Traits {
  /** It is one node, which other parts can be attached to. */
  isNode?: boolean;
  /** The node has an angle, so a point other than its centre can be attached to. */
  hasFrame?: boolean;
  /** The node's motion is given, and no force changes it. */
  isPrescribed?: boolean;
  /** The node rolls on an axle at its centre. */
  hasHub?: boolean;
  /** It acts along the line from `a` to `b`. Any law of spring does, and need not say so. */
  isLink?: boolean;
  /** The link's length is whatever the distance between its ends is as drawn. */
  isRigidLink?: boolean;
  /** It holds together the points of its two ends, or their whole frames. */
  joins?: "points" | "frames";
  /** A mirror reverses the coordinate that other parts tie to. */
  hasHandedCoordinate?: boolean;
  /** It is a fixed surface: a line through `points`, a mesh, a height field, or else a half-space. */
  isGround?: boolean;
  /** It puts no force on its ends, so it makes no one machine of them. */
  onlyMeasures?: boolean;
  /** A scene may have only one. */
  isUnique?: boolean;
  generator?: Generator;
}

/** A part that makes nodes and links of its own, whose names are its id and a suffix. */
export interface Generator {
  suffixes: RegExp;
  /** Absent if files name the nodes. The editor then cannot move or cut the part, or attach anything to it. */
  numbering?: {
    /** `offset` counts the part's nodes from 0. */
    suffixOf(part: PartLayout, offset: number): string;
    /** The inverse, given the numbers in a suffix. */
    offsetOf(part: PartLayout, numbers: readonly number[]): number;
  };
}

/** Such as "_3", "_0_2" and "_link_5". */
export const numberedSuffixes = /^(_link)?(_\d+)+$/;

/** By type. `parts/index.ts` fills it. */
export const partTraits = new Map<string, Traits>();

/** For a type whose module gives none. */
function declaredTraits(type: string | undefined): Traits {
  const { group, fields = [] } = declarationOf(type) ?? {};
  if (group === "Generators") return { generator: { suffixes: /^_/ } };
  if (group !== "Nodes") return {};
  const hasFrame = fields.some(({ role }) => role === "angle");
  return { isNode: true, hasFrame, isPrescribed: !fields.some(({ name }) => name === "mass") };
}

export function traitsOf(type: string | undefined): Traits {
  if (partTraits.size === 0) throw new Error("The part modules are not loaded.");
  return partTraits.get(type ?? "") ?? declaredTraits(type);
}

const test =
  (holds: (traits: Traits) => unknown) =>
  (type: string | undefined): boolean =>
    Boolean(holds(traitsOf(type)));

export const isNode = test((traits) => traits.isNode);
export const hasFrame = test((traits) => traits.hasFrame);
export const hasHub = test((traits) => traits.hasHub);
export const isPrescribed = test((traits) => traits.isPrescribed);
export const isPointMass = test((traits) => traits.isNode && !traits.hasFrame);
/** A node that forces move and turn. */
export const isRigid = test((traits) => traits.hasFrame && !traits.isPrescribed);
/** A rigid node with no special point, so that things attach to it wherever they are put. */
export const isBody = test((traits) => traits.hasFrame && !traits.isPrescribed && !traits.hasHub);
export const isGround = test((traits) => traits.isGround);
/** A generator whose nodes are named by files. */
export const isImported = test(({ generator }) => generator && !generator.numbering);

export const isGenerator = ({ type }: { type: string }): boolean => traitsOf(type).generator !== undefined;
export const isHalfSpace = ({ type, points, heights, mesh }: Part): boolean =>
  isGround(type) && !points && !heights && !mesh;

/** A spring of any law, known by a field that they all have, so that a new law needs no module. */
export const isSpring = (part: PartLayout): boolean => part.fields.acts !== undefined;
export const isLink = (part: PartLayout): boolean => isSpring(part) || traitsOf(part.type).isLink === true;

/** Whether a scene has nothing but flat ground. */
export const isBlank = (scene: Scene): boolean => scene.parts.every(isHalfSpace);
