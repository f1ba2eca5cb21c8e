// What the page and the run's worker say to each other. One request is under way at a time, so whatever the user does
// meanwhile is gathered into the next.

import type { Frame, Layout, Picture } from "../engine/picture";
import type { Failure } from "../engine/remote";
import type { Diagnostic, Files, RunEvent } from "../engine/types";
import type { Renaming } from "../model/matching";
import type { TrailPoint } from "./trails";

export type HandAction =
  /** The node follows the hand with this lag, in simulated seconds. */
  | { kind: "grab"; node: number; point: number[]; lag: number }
  | { kind: "drag"; point: number[]; velocity: number[] }
  | { kind: "release"; velocity: number[] };

export type Move =
  /** Goes on from the time shown, and forgets whatever came after it. */
  | { kind: "play"; to: number; pausesAtUntil: boolean }
  /** Likewise, to the next sample. */
  | { kind: "step" }
  | { kind: "scrub"; to: number }
  | { kind: "film"; times: number[] };

export interface Request {
  /** The scene, when it has changed; its files, when they have. */
  text?: string;
  files?: Files;
  /** The parts that have new names in it. */
  renamings?: readonly Renaming[];
  /** To record at each sample, beside the scene's own `record`. */
  outputs: readonly string[];
  /** To read at the time shown. */
  gauges: readonly string[];
  /** The parameters that keys are holding, and at what. */
  keys: Readonly<Record<string, number>>;
  /** The selected parts, if trails are shown. */
  trailSubjects?: ReadonlySet<number>;
  hand: readonly HandAction[];
  isHolding: boolean;
  move?: Move;
  /** Milliseconds. */
  budget: number;
}

/** They replace any rows from their first time on. */
export interface Rows {
  outputs: readonly string[];
  /** Row after row, each starting with its time. */
  values: Float64Array;
}

export interface Status {
  /** The span that can be scrubbed. */
  from: number;
  to: number;
  until: number;
  sample: number;
  /** What `hooke run` would record. */
  columns: readonly string[];
  /** `energy.gravity` at time zero. */
  gravityAtStart: number;
  /** The same of the scene as it has since been edited, if the ledger is being read. */
  gravityDatum: number;
}

export interface Reply {
  /** When it has changed. */
  layout?: Layout;
  frame: Frame;
  status: Status;
  readings: Float64Array;
  changedParameters: ReadonlyMap<string, number>;
  /** The run has gone on from this earlier time. */
  branchedAt?: number;
  rows: Rows[];
  events: RunEvent[];
  /** Where the trailed nodes were on the way to `frame`. */
  trail?: TrailPoint[];
  /** When they have changed. */
  warnings?: Diagnostic[];
  /** The time budget ran out before the move was complete. */
  isShort: boolean;
  ended?: "until" | "stop";
  /** Of an edit, a key or a grab. The run goes on without it. */
  refusal?: Failure;
  /** The run is back at its last valid time. */
  failure?: Failure;
  film?: Picture[];
  /** Milliseconds. */
  work: number;
}
