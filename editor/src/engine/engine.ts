import { Binding, unwrap } from "./binding";
import { EngineRun } from "./run";
import type { Declarations, Engine } from "./types";

/** JSON has no infinity, so the engine writes a bound that is missing as "inf" or "-inf". */
function withInfinities(key: string, value: unknown): unknown {
  if ((key !== "minimum" && key !== "maximum") || typeof value !== "string") return value;
  return value === "inf" ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
}

export async function createEngine(module: WebAssembly.Module): Promise<Engine> {
  const binding = await Binding.create(module);
  const { functions } = binding;
  const { version, declarations, examples } = functions.reference();
  return {
    version,
    declarations: JSON.parse(declarations, withInfinities) as Declarations,
    examples,
    sketch: (source) => unwrap(functions.sketch(binding.prepare(source))),
    start: (source) => new EngineRun(binding, source),
    quantity: (text, unit, source) => unwrap(functions.evaluate(text, unit, source && binding.prepare(source))),
    decodeText(bytes) {
      binding.provide({ file: bytes });
      return unwrap(functions.readText("file"));
    },
    readTable(source, name) {
      const { x, y, ...table } = unwrap(functions.readTable(binding.prepare(source), name));
      return { ...table, points: Array.from(x, (value, row) => [value, y[row]]) };
    },
    upgrade: (source) => unwrap(functions.upgrade(binding.prepare(source))),
    splitAtQuantities: (text, parameters) => functions.splitAtQuantities(text, parameters),
    importModel(files, names = Object.keys(files)) {
      binding.provide(files);
      return unwrap(functions.importModel(names));
    },
    oscillate: (oscillator, times) => unwrap(functions.oscillate(oscillator, times)),
    settle: (source, progress) => unwrap(functions.settle(binding.prepare(source), progress)),
    modes: (source, count, progress) => unwrap(functions.modes(binding.prepare(source), count, progress)),
    response: (source, options, progress) => unwrap(functions.response(binding.prepare(source), options, progress)),
    readPsd({ name, bytes }) {
      binding.provide({ [name]: bytes });
      return unwrap(functions.readPsd(name));
    },
    randomResponse: (source, options, progress) =>
      unwrap(functions.randomResponse(binding.prepare(source), options, progress)),
    optimise: (source, options, progress) => unwrap(functions.optimise(binding.prepare(source), options, progress)),
    measured: (reading) => unwrap(functions.measured(reading)),
    columns: (data) => unwrap(functions.columns(data)),
    fit: (source, options, progress) => unwrap(functions.fit(binding.prepare(source), options, progress)),
  };
}
