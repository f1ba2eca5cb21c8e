// What src/io/report puts in the page.
import type { Layout } from "../engine/picture";

/** Bytes per number, a scale and base64; or 0, a number and how many of it. */
export type Packed = [width: number, scale: number, content: string | number];

export function unpack([width, scale, content]: Packed): Float64Array {
  if (typeof content === "number") return new Float64Array(content).fill(scale);
  const text = atob(content);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const Stored = width === 1 ? Int8Array : width === 2 ? Int16Array : width === 4 ? Float32Array : Float64Array;
  const numbers = new Float64Array(new Stored(bytes.buffer));
  return scale === 1 ? numbers : numbers.map((value) => value * scale);
}

interface Trace {
  x: Packed;
  y: Packed;
  base: number;
}

export interface Points {
  x: Float64Array;
  y: Float64Array;
}

export const pointsOf = ({ x, y, base }: Trace): Points => ({ x: unpack(x), y: unpack(y).map((part) => base + part) });

export interface Named {
  name: string;
  unit: string;
}

export interface Common {
  version: string;
  command: string;
  title: string;
  description?: string;
  /** Why the results are not whole. */
  failure?: string;
  warnings: string[];
  /** What the page leaves out. */
  notes: string[];
  settings: [name: string, value: string][];
  scene?: { file: string; text: string; isWhole: boolean; parameters: (Named & { value: number | string })[] };
  /** The scene's, as it was written: it may hold anything. */
  view?: { camera?: unknown; follow?: unknown; plots?: unknown } | null;
}

export type PackedFrame = [
  time: number,
  moves: Packed,
  angles: Packed,
  loads: Packed,
  shares: Packed,
  channels: Packed,
  velocities: Packed,
  rotations: Packed,
];

export interface WithFrames extends Common {
  /** Missing if a run failed before its first instant. */
  machine?: { layout: Omit<Layout, "linkEnds">; linkEnds: Packed; positions: Packed };
  frames?: PackedFrame[];
}

export interface RunData extends WithFrames {
  kind: "run";
  outputs: (Named & { peak: [min: number, timeOfMin: number, max: number, timeOfMax: number]; trace?: Trace })[];
  hasTruePeaks: boolean;
  /** For each of `ledgerOutputs`; empty if the run kept none. */
  ledger: Trace[];
  events: [time: number, part: string, name: string][];
  eventCount: number;
}

export interface StaticsData extends WithFrames {
  kind: "statics";
  outputs: (Named & { value: number })[];
}

export interface Mode {
  frequency: number;
  damped: number;
  ratio: number;
  mass: number;
  moves?: Packed;
  turns?: Packed;
  rotations?: Packed;
}

export interface ModesData extends WithFrames {
  kind: "modes";
  modes: Mode[];
}

export interface ResponseData extends WithFrames {
  kind: "response";
  input: string;
  inputUnit: string;
  curves: { output: string; unit: string; magnitude: Trace; phase: Trace }[];
}

export interface SpectrumData extends Common, Record<"period" | "sd" | "psv" | "psa" | "sv" | "sa", Packed> {
  kind: "spectrum";
  unit: string;
  damping: number;
  record: Trace;
}

export interface Density extends Named {
  rms: number;
  density: Trace;
}

export interface RandomData extends WithFrames {
  kind: "random";
  input: Density;
  curves: Density[];
}

export type OneSpectrum = { name: string } & Record<"psa" | "psv" | "sd" | "sa" | "sv", Packed>;

export interface SpectraData extends Common {
  kind: "spectra";
  damping: number;
  period: Packed;
  records: (OneSpectrum & { peak: number; duration: number; description: string })[];
  mean: OneSpectrum;
  envelope: OneSpectrum;
}

export interface OptimumData extends Common {
  kind: "optimum";
  parameters: (Named & { value: number; given: number; min: number; max: number; trials: Packed })[];
  /** The objective comes first. A run that failed has NaN. */
  measures: (Named & { value: number; trials: Packed })[];
  conditions: { text: string; measure: number; limit: number; isMet: boolean }[];
  isMaximum: boolean;
  /** 1 for each run that met every condition. */
  feasible: Packed;
}

export interface SweepColumn extends Named {
  /** Of a table that is varied: each value is a place in this list. */
  files: string[];
  /** NaN for the measures of a failed run. */
  values: Packed;
  summary?: { min: number; max: number; atMin: number[]; atMax: number[]; mean: number; deviation: number } | null;
}

export interface SweepData extends Common {
  kind: "sweep";
  varied: SweepColumn[];
  drawn: SweepColumn[];
  measures: SweepColumn[];
  runCount: number;
  failures: { at: number[]; reason: string }[];
  failureCount: number;
}

export interface FitData extends Common {
  kind: "fit";
  parameters: (Named & { guess: number; value: number; error: number | null })[];
  correlations: number[][];
  curves: (Named & {
    output: string;
    count: number;
    rms: number;
    explained: number;
    data: Trace;
    model: Trace;
    residuals: Trace;
  })[];
}

export type ReportData =
  | RunData
  | StaticsData
  | ModesData
  | ResponseData
  | SpectrumData
  | SweepData
  | FitData
  | RandomData
  | SpectraData
  | OptimumData;
