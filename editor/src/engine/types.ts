import type { Analyses } from "./analyses";
import type { Frame, Layout, Picture } from "./picture";

/** The tables and meshes that a scene names, by the paths that it gives. */
export type Files = Readonly<Record<string, Uint8Array>>;

export interface Source {
  /** The scene's JSON. */
  text: string;
  files: Files;
  /** Stands for the file in messages. */
  name?: string;
}

export interface Diagnostic {
  file: string;
  line: number;
  /** The part's id; its type if it has none. */
  part: string;
  /** Such as "stiffness", "contact.friction" or "parameters.k". */
  field: string;
  message: string;
  /** All of that in one line, as the command line prints it. */
  text: string;
}

/** Bad input, or a run that cannot go on. A solver's error has one problem, which names the part. */
export class EngineError extends Error {
  constructor(
    readonly kind: "input" | "solver",
    message: string,
    readonly problems: Diagnostic[],
  ) {
    super(message);
  }
}

export interface Sketch extends Picture {
  problems: Diagnostic[];
  warnings: Diagnostic[];
}

/** Mirrors src/scene/field.hpp, which explains each kind and role. */
export interface FieldDeclaration {
  name: string;
  kind:
    | "number"
    | "integer"
    | "flag"
    | "text"
    | "choice"
    | "vector"
    | "numbers"
    | "spacing"
    | "points"
    | "array"
    | "names"
    | "node"
    | "attachment"
    | "attachments"
    | "law"
    | "column"
    | "color"
    | "object"
    | "objects"
    | "map"
    | "link"
    | "parts"
    | "anything";
  /** Its kind in three dimensions. */
  spatialKind: FieldDeclaration["kind"];
  /** The only number of dimensions in which it exists; 0 for any. */
  dimensions: number;
  role: "none" | "point" | "direction" | "local" | "angle" | "handed" | "part" | "nodes";
  unit: string;
  help: string;
  default?: unknown;
  /** The default in words, where it is not a value. */
  defaultNote: string;
  choices: string[];
  members: FieldDeclaration[];
  excludes: string[];
  needs: string[];
  minimum: number;
  maximum: number;
  aboveMinimum: boolean;
  mayBeInfinite: boolean;
  required: boolean;
  signal: boolean;
  /** Read once, at the start. */
  starting: boolean;
  /** Only says how the part looks. */
  drawing: boolean;
}

export interface PartDeclaration {
  type: string;
  group: string;
  summary: string;
  /** The numbers of dimensions in which it exists; empty for all. */
  dimensions: number[];
  fields: FieldDeclaration[];
  outputs: { name: string; unit: string; help: string; fewestDimensions: number }[];
  events: string[];
}

export interface Declarations {
  parts: PartDeclaration[];
  scene: FieldDeclaration[];
}

export interface RunEvent {
  time: number;
  part: string;
  name: string;
}

/** A scene in motion. Whatever fails throws `EngineError`; a refused `set` or `edit` changes nothing. */
export interface Run {
  readonly time: number;
  /** From the scene's `run`. The run can go on past `until`. */
  readonly until: number;
  readonly sample: number;
  /** A change has ended it. */
  readonly stopped: boolean;
  /** What `hooke run` would record. */
  readonly columns: string[];
  readonly warnings: Diagnostic[];
  /** Those that changes, `set` and edits have given new values, in SI. */
  readonly changedParameters: Map<string, number>;
  /** The same object until `edit` or `restore`. */
  readonly layout: Layout;
  /** Its arrays are views of one new buffer, which may be transferred. */
  frame(): Frame;
  /** Gives up, short of `time`, after about `budget` milliseconds. Where it stops never changes a result. */
  advanceTo(time: number, budget?: number): RunEvent[];
  /** Any outputs, the ledger's too. NaN for a name that the scene does not have. */
  values(outputs: readonly string[]): Float64Array;
  /** An output's SI unit; empty for a name that the scene does not have. */
  unit(output: string): string;
  /** Changes a parameter now, as an entry of `changes` does. */
  set(parameter: string, value: number): void;
  /**
   * Goes on with another scene. Parts that it shares with this one (by id; without one, by type and order) keep their
   * motion and state; new nodes start where they are written; a new link's "as drawn" is the present pose. It lets go
   * of whatever is held.
   */
  edit(source: Source): void;
  /** Takes hold of a node that has mass, at a point in the world. It lags by `responseTime` simulated seconds. */
  grab(node: number, point: number[], responseTime?: number): void;
  /** The hand is now at `point`, and goes on at `velocity` for a few frames' time. */
  drag(point: number[], velocity: number[]): void;
  /** Lets go; the node leaves at `velocity`, as far as its joints allow. */
  release(velocity: number[]): void;
  /** Keeps the present instant until `forget`. It does not disturb the run. */
  snapshot(): number;
  /** Goes back to a snapshot, and to the scene that was running then. */
  restore(snapshot: number): void;
  forget(snapshot: number): void;
  dispose(): void;
}

/** Mirrors include/hooke/files.hpp. */
export interface TableFile {
  /** Empty where the file has none, and for ground motions and motors. */
  headers: string[];
  /** In SI, where their units are known. */
  points: [number, number][];
  /** From 1; zero if it is none. */
  xColumn: number;
  yColumn: number;
  /** What they were converted from; empty if they are as written. */
  xUnit: string;
  yUnit: string;
  motors: string[];
  /** The columns and units, in words. */
  description: string;
}

export interface Upgraded {
  text: string;
  warnings: Diagnostic[];
}

/** A scene made from another tool's model. */
export interface Imported {
  text: string;
  nodes: number;
  links: number;
  leftOut: Diagnostic[];
  assumed: Diagnostic[];
  warnings: Diagnostic[];
  /** A JBeam vehicle's, each followed by those that it holds. */
  parts: { name: string; slot: string; depth: number }[];
}

export interface Oscillator {
  mass: number;
  stiffness: number;
  damping: number;
  /** At time zero, from the equilibrium. */
  position: number;
  velocity: number;
}

export interface Engine extends Analyses {
  readonly version: string;
  readonly declarations: Declarations;
  readonly examples: { name: string; text: string }[];
  /** Draws as much as it can of any scene. Throws only if the text is not JSON. */
  sketch(source: Source): Sketch;
  start(source: Source): Run;
  /** The SI value of "40 kN/m", or of an expression of the scene's parameters. "any" skips the unit's check. */
  quantity(text: string, unit: string, source?: Source): number;
  /** A file's text, whatever its encoding and line ends. */
  decodeText(bytes: Uint8Array): string;
  /** One of the scene's tables as a run reads it: its use there may tell its units. */
  readTable(source: Source, name: string): TableFile;
  /** The scene's text in the present format, with the meaning, comments and lines that it had. */
  upgrade(source: Source): Upgraded;
  /** As in include/hooke/expression.hpp. */
  splitAtQuantities(text: string, parameters: readonly string[]): string[];
  /** As `hooke import` of the `names`, by default all. Undefined if those are no model, as plain tables are not. */
  importModel(files: Files, names?: string[]): Imported | undefined;
  /** The exact motion of one mass on one spring. */
  oscillate(oscillator: Oscillator, times: ArrayLike<number>): { positions: Float64Array; velocities: Float64Array };
}
