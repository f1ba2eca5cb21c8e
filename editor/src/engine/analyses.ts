// These mirror include/hooke/{statics,modes,response,optimise,fit}.hpp, which explain the fields.

import type { Picture } from "./picture";
import type { Diagnostic, Source } from "./types";

/** Called with an estimate of the fraction done. */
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
  /** Three per node: a small turn about the world's axes. Empty unless some node turns in space. */
  rotations: Float64Array;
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

/** A one-sided power spectral density, in SI. */
export interface Psd {
  frequenciesHz: ArrayLike<number>;
  density: ArrayLike<number>;
  /** Of what is squared; empty if that is not known. */
  unit: string;
  description?: string;
}

export interface RandomOptions {
  input: string;
  outputs: readonly string[];
  psd: Psd;
}

export interface RandomResponse {
  inputUnit: string;
  inputRms: number;
  frequenciesHz: Float64Array;
  curves: { output: string; unit: string; rms: number; density: Float64Array }[];
  warnings: Diagnostic[];
}

export interface OptimiseOptions {
  free: readonly string[];
  measure: string;
  isMaximum: boolean;
  conditions: readonly string[];
}

export interface Optimum {
  parameters: { name: string; unit: string; given: number; min: number; max: number; value: number }[];
  /** The objective, then those of the conditions. */
  measures: { name: string; unit: string; value: number }[];
  conditions: { text: string; measure: number; limit: number; isMet: boolean }[];
  trials: { parameters: Float64Array; measures: Float64Array; isFeasible: boolean }[];
  /** Which conditions the nearest point misses. Empty if it meets them all. */
  shortfall: string;
  warnings: Diagnostic[];
}

export interface DataFile {
  name: string;
  bytes: Uint8Array;
}

export interface DataColumns {
  /** The headers or, where there are none, the numbers from 1. */
  names: string[];
  /** For each, the number from 1 of the column that times it: 0 for a step, and -1 if it is no measurement. */
  timeColumns: Float64Array;
}

/** How to read a file of measurements. */
export interface DataReading {
  data: DataFile;
  /** Empty to go by the headers, as are the units. */
  timeColumn: string;
  timeUnit: string;
  /** The step of data without times. */
  dt?: number;
  matches: readonly { output: string; column: string; unit: string }[];
}

export interface Measured {
  output: string;
  name: string;
  /** As the file spells it. */
  unit: string;
  time: Float64Array;
  value: Float64Array;
}

export interface FitOptions extends DataReading {
  free: readonly string[];
  offsets: boolean;
  /** The data's time at which the scene starts; earlier rows are left out. */
  start?: number;
  /** Seconds of data to use from then. It may be infinite. */
  duration: number;
}

interface FittedCurve {
  data: Measured;
  unit: string;
  time: Float64Array;
  value: Float64Array;
  rmsResidual: number;
  explained: number;
  /** The file's columns and units, in words. */
  description: string;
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
  readPsd(data: DataFile): Psd;
  randomResponse(source: Source, options: RandomOptions, progress?: Progress): RandomResponse;
  optimise(source: Source, options: OptimiseOptions, progress?: Progress): Optimum;
  columns(data: DataFile): DataColumns;
  measured(reading: DataReading): Measured[];
  fit(source: Source, options: FitOptions, progress?: Progress): Fit;
}
