// These mirror include/hooke/{statics,modes,response,fit}.hpp, which explain the fields.

import type { Picture } from "./picture";
import type { Diagnostic, Source } from "./types";

/** Hears a guess at the share of the work that is done. */
export type Progress = (share: number) => void;

export interface Settled {
  /** The scene, redrawn at rest. */
  text: string;
  warnings: Diagnostic[];
}

export interface Mode {
  frequencyHz: number;
  dampingRatio: number;
  displacements: Float64Array;
  angles: Float64Array;
}

export interface Modes {
  rest: Picture;
  modes: Mode[];
  warnings: Diagnostic[];
}

export interface ResponseOptions {
  input: string;
  outputs: readonly string[];
  /** Hertz, in equal ratios. */
  from: number;
  to: number;
  points: number;
}

export interface Response {
  inputUnit: string;
  frequenciesHz: Float64Array;
  curves: { output: string; unit: string; magnitude: Float64Array; phaseDeg: Float64Array }[];
  warnings: Diagnostic[];
}

export interface DataFile {
  name: string;
  bytes: Uint8Array;
}

export interface FitOptions {
  data: DataFile;
  /** Empty for the column that is headed so, or else the first. */
  timeColumn: string;
  matches: readonly { output: string; column: string }[];
  free: readonly string[];
  offsets: boolean;
  /** The data's time at which the scene starts; earlier rows are left out. */
  start?: number;
  /** Seconds of data to use from then. It may be infinite. */
  duration: number;
}

interface FittedCurve {
  data: { output: string; name: string; time: Float64Array; value: Float64Array };
  unit: string;
  time: Float64Array;
  value: Float64Array;
  rmsResidual: number;
  explained: number;
}

export interface Fit {
  parameters: { name: string; unit: string; guess: number; value: number; stdError?: number }[];
  curves: FittedCurve[];
  warnings: Diagnostic[];
}

/** Each may take long, so it belongs in a worker, and may throw `EngineError`. */
export interface Analyses {
  settle(source: Source, progress?: Progress): Settled;
  modes(source: Source, count?: number, progress?: Progress): Modes;
  response(source: Source, options: ResponseOptions, progress?: Progress): Response;
  /** A file's headers or, where it has none, its columns' numbers from 1. */
  columns(data: DataFile): string[];
  fit(source: Source, options: FitOptions, progress?: Progress): Fit;
}
