import type {
  DataFile,
  FitOptions,
  OptimiseOptions,
  Progress,
  RandomOptions,
  ResponseOptions,
} from "../engine/analyses";
import type { Engine, Source } from "../engine/types";
import { compare } from "./fit/comparison";
import { livelyPlace } from "./lively";
import { type Scales, scalesOf } from "./rounding";
import { settle } from "./settling";

type Sweep = Omit<ResponseOptions, "from" | "to"> & { from?: number; to?: number };

/** From well below the lowest mode to above the tenth, in round numbers. */
function interestingRange({ modes }: Scales): [number, number] {
  const frequencies = modes.map((mode) => mode.frequencyHz).filter((frequency) => frequency > 0);
  if (frequencies.length === 0) return [0.1, 10];
  const [low, high] = [Math.log10(frequencies[0] / 3), Math.log10(3 * Math.max(...frequencies))];
  return [Number(`1e${Math.floor(low)}`), Number(`1e${Math.ceil(high)}`)];
}

/** What the analyses' worker can be asked to do. */
export const jobs = {
  settle,
  modes: (engine: Engine, { source, count }: { source: Source; count?: number }, progress: Progress) =>
    engine.modes(source, count, progress),
  response(engine: Engine, { source, from, to, ...options }: Sweep & { source: Source }, progress: Progress) {
    const scales = scalesOf(engine, source, options.input);
    const [low, high] = interestingRange(scales);
    const range = { from: from ?? Math.min(low, (to ?? high) / 10), to: to ?? Math.max(high, 10 * (from ?? low)) };
    return { ...engine.response(source, { ...options, ...range }, progress), scales };
  },
  livelyPlace,
  psd: (engine: Engine, data: DataFile) => engine.readPsd(data),
  random: (engine: Engine, { source, ...options }: RandomOptions & { source: Source }, progress: Progress) => ({
    ...engine.randomResponse(source, options, progress),
    scales: scalesOf(engine, source, options.input),
  }),
  optimise: (engine: Engine, { source, ...options }: OptimiseOptions & { source: Source }, progress: Progress) =>
    engine.optimise(source, options, progress),
  compare,
  columns: (engine: Engine, data: DataFile) => engine.columns(data),
  fit: (engine: Engine, { source, ...options }: FitOptions & { source: Source }, progress: Progress) =>
    engine.fit(source, options, progress),
};

export type JobName = keyof typeof jobs;
export type Given<Name extends JobName> = Parameters<(typeof jobs)[Name]>[1];
export type JobResult<Name extends JobName> = ReturnType<(typeof jobs)[Name]>;

export interface Order<Name extends JobName> {
  name: Name;
  given: Given<Name>;
}
