// What an edit does to one type of part, beyond what the roles of its fields say.

import type { Picture } from "../engine/picture";
import type { Json, Part } from "../model/scene";
import type { Motion } from "./motion";
import type { Pose } from "./pose";

/** A part, and the pose that it is in. */
export interface PosedPart {
  part: Part;
  pose: Pose;
}

/** What a planar part is made 3-D with. */
export interface Extrusion {
  /** Of the planar scene. */
  pose: Pose;
  drawn: { picture: Picture; index: number };
  /** How deep a typical body becomes. In water every shape must be exactly that deep. */
  depth: number;
  isDepthFixed: boolean;
  /** Tells the user of a difference. */
  note(text: string): void;
  /** Returns its path. */
  addFile(stem: string, extension: string, text: string): string;
}

export interface Editing {
  /** The part in space. Its vectors have gained a z already, and its `angle` and any required `axis` are seen to later. */
  extrude?(part: Part, extrusion: Extrusion): Part;
  /** What stands for one of the planar part's outputs once it is in space, if that has another name. */
  spatialOutput?(output: string, part: Part): string | undefined;
  /** Finishes a move, a turn or a mirror. `moved` has had its fields changed by their roles. */
  transform?(moved: Part, was: PosedPart, motion: Motion, isFrameCarried: boolean): Part;
  /** Follows a mirror that has reversed the coordinate of a joint that it names. */
  reverse?(part: Part, isReversed: (id: Json | undefined) => boolean): Part;
  /** The name that one of a generator's nodes or links has after a mirror. */
  mirrorName?(name: string, now: PosedPart, flip: number): string;
  /** Fits the part to its attachments after they have moved. By default a written `length` keeps its slack. */
  repair?(was: PosedPart, now: PosedPart): Part;
  /** The part without an attachment whose node is deleted. By default, or given undefined, it is deleted too. */
  detach?(part: Part, field: string, drawn?: { picture: Picture; index: number }): Part | undefined;
  /** Whether deleting the parts at these indices deletes this one, though it does not name them. */
  goesWith?(part: Part, parts: readonly Part[], deleted: ReadonlySet<number>): boolean;
}

/** By type. `parts/index.ts` fills it. */
export const partEditing = new Map<string, Editing>();
export const editingOf = (type: string): Editing => partEditing.get(type) ?? {};
