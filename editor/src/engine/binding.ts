// The functions of engine/*.cpp as they appear here.

import load from "virtual:engine-loader";
import type {
  DataColumns,
  DataFile,
  DataReading,
  Fit,
  FitOptions,
  Measured,
  Modes,
  OptimiseOptions,
  Optimum,
  Progress,
  Psd,
  RandomOptions,
  RandomResponse,
  Response,
  ResponseOptions,
  Settled,
} from "./analyses";
import type { Frame, Layout } from "./picture";
import {
  type Diagnostic,
  EngineError,
  type Files,
  type Imported,
  type Oscillator,
  type RunEvent,
  type Sketch,
  type Source,
  type TableFile,
  type Upgraded,
} from "./types";

export type Outcome<Value = void> =
  { value: Value } | { failure: { kind: EngineError["kind"]; message: string; problems: Diagnostic[] } };

interface BoundSource {
  text: string;
  name: string;
}

export interface BoundRun {
  start(source: BoundSource): Outcome;
  edit(source: BoundSource): Outcome;
  set(parameter: string, value: number): Outcome;
  grab(node: number, point: number[], responseTime: number): Outcome;
  drag(point: number[], velocity: number[]): Outcome;
  release(velocity: number[]): Outcome;
  restore(snapshot: number): Outcome;
  snapshot(): Outcome<number>;
  forget(snapshot: number): void;
  advance(time: number, budget: number): Outcome<RunEvent[]>;
  values(outputs: readonly string[]): Outcome<Float64Array>;
  unit(output: string): string;
  layout(): Outcome<Layout>;
  frame(): Outcome<Frame>;
  time(): number;
  until(): number;
  sample(): number;
  stopped(): boolean;
  columns(): string[];
  warnings(): Diagnostic[];
  changedParameters(): { name: string; value: number }[];
  delete(): void;
}

interface Functions {
  Run: new () => BoundRun;
  setFiles(names: string[], contents: Uint8Array[]): Outcome;
  reference(): { version: string; declarations: string; examples: { name: string; text: string }[] };
  sketch(source: BoundSource): Outcome<Sketch>;
  evaluate(text: string, unit: string, source?: BoundSource): Outcome<number>;
  readText(name: string): Outcome<string>;
  readTable(
    source: BoundSource,
    name: string,
  ): Outcome<Omit<TableFile, "points"> & { x: Float64Array; y: Float64Array }>;
  upgrade(source: BoundSource): Outcome<Upgraded>;
  splitAtQuantities(text: string, parameters: readonly string[]): string[];
  importModel(names: string[]): Outcome<Imported | undefined>;
  oscillate(
    oscillator: Oscillator,
    times: ArrayLike<number>,
  ): Outcome<{ positions: Float64Array; velocities: Float64Array }>;
  settle(source: BoundSource, progress?: Progress): Outcome<Settled>;
  modes(source: BoundSource, count?: number, progress?: Progress): Outcome<Modes>;
  response(source: BoundSource, options: ResponseOptions, progress?: Progress): Outcome<Response>;
  readPsd(name: string): Outcome<Psd>;
  randomResponse(source: BoundSource, options: RandomOptions, progress?: Progress): Outcome<RandomResponse>;
  optimise(source: BoundSource, options: OptimiseOptions, progress?: Progress): Outcome<Optimum>;
  columns(data: DataFile): Outcome<DataColumns>;
  measured(reading: DataReading): Outcome<Measured[]>;
  fit(source: BoundSource, options: FitOptions, progress?: Progress): Outcome<Fit>;
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("value" in outcome) return outcome.value;
  const { kind, message, problems } = outcome.failure;
  throw new EngineError(kind, message, problems);
}

export class Binding {
  private files: Files | undefined;

  private constructor(readonly functions: Functions) {}

  static async create(module: WebAssembly.Module): Promise<Binding> {
    const instantiateWasm = (imports: WebAssembly.Imports, use: (instance: WebAssembly.Instance) => void): object => {
      void WebAssembly.instantiate(module, imports).then(use);
      return {};
    };
    return new Binding((await load({ instantiateWasm })) as Functions);
  }

  /** Makes these the files that the engine can read. */
  provide(files: Files): void {
    if (files === this.files) return;
    this.files = undefined;
    unwrap(this.functions.setFiles(Object.keys(files), Object.values(files)));
    this.files = files;
  }

  prepare(source: Source): BoundSource {
    this.provide(source.files);
    return { text: source.text, name: source.name ?? "scene" };
  }
}
