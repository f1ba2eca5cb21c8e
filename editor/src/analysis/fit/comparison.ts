// The measurements beside the scene as it stands, which is what a fit will start from.

import type { DataReading, Measured } from "../../engine/analyses";
import { type Engine, EngineError, type Source } from "../../engine/types";

export interface Comparison {
  data: Measured;
  /** The scene's output, on the data's clock. It ends early if the run is slow or fails. */
  model: { unit: string; time: number[]; value: number[] };
}

const samples = 1500;
/** Milliseconds. */
const budget = 1000;

function attempt(work: () => void): void {
  try {
    work();
  } catch (error) {
    // The data are still worth seeing, and a fit reports the fault.
    if (!(error instanceof EngineError)) throw error;
  }
}

interface Given extends DataReading {
  source: Source;
  start?: number;
  duration: number;
}

export function compare(engine: Engine, { source, start = 0, duration, ...reading }: Given): Comparison[] {
  const found = engine
    .measured(reading)
    .map((data): Comparison => ({ data, model: { unit: "", time: [], value: [] } }));
  const last = Math.max(...found.map(({ data }) => data.time.at(-1) ?? 0));
  const span = Math.min(duration, last - start);
  const outputs = found.map(({ data }) => data.output);
  const deadline = performance.now() + budget;
  attempt(() => {
    const run = engine.start(source);
    try {
      for (const { data, model } of found) model.unit = run.unit(data.output);
      for (let sample = 0; span > 0 && sample <= samples && !run.stopped && performance.now() < deadline; sample++) {
        run.advanceTo((span * sample) / samples, deadline - performance.now());
        for (const [index, value] of run.values(outputs).entries()) {
          found[index].model.time.push(start + run.time);
          found[index].model.value.push(value);
        }
      }
    } finally {
      run.dispose();
    }
  });
  for (const { data, model } of found)
    attempt(() => {
      const factor = data.unit === "" ? 1 : engine.quantity(`1 ${data.unit}`, model.unit || "any");
      Object.assign(data, { unit: model.unit, value: data.value.map((value) => factor * value) });
    });
  return found;
}
