// Tells a response from rounding error, by what an input of that kind could do to that scene.

import type { Mode } from "../engine/analyses";
import { type Engine, EngineError, type Source } from "../engine/types";

/** The sizes by which a scene's gains are judged. */
export interface Scales {
  modes: Pick<Mode, "frequencyHz" | "dampingRatio">[];
  length: number;
  /** Bounds, since a mesh does not state its mass. */
  mass: { least: number; most: number };
  /** The value about which the input swings. */
  input: number;
}

/** A sound gain is seldom under 1e-8 of the scene's own, and rounding error seldom over 1e-12. */
const noiseShare = 1e-10;
const densest = 23_000;

function parameterValue(engine: Engine, source: Source, name: string): number {
  try {
    return Math.abs(engine.quantity(name, "any", source));
  } catch (error) {
    // The analysis itself says what is wrong with its input.
    if (error instanceof EngineError) return 0;
    throw error;
  }
}

export function scalesOf(engine: Engine, source: Source, input: string): Scales {
  const { rest, modes } = engine.modes(source, 10);
  const { parts, size } = rest.layout;
  const length = size || 1;
  const masses = parts.map(({ fields, nodeCount }) =>
    nodeCount > 0 ? Number(fields.mass ?? fields.total_mass ?? nodeCount * Number(fields.node_mass ?? 0)) : 0,
  );
  const least = masses.reduce((sum, mass) => sum + mass, 0);
  const isStated = parts.every(({ nodeCount }, index) => nodeCount < 2 || masses[index] > 0);
  return {
    modes: modes.map(({ frequencyHz, dampingRatio }) => ({ frequencyHz, dampingRatio })),
    length,
    mass: { least, most: least + (isStated ? 0 : densest * length ** 3) },
    input: parameterValue(engine, source, input),
  };
}

/** By unit, the sizes of things while the scene swings by a metre at `rate`, with this `acceleration` in its forces. */
function sizesAt(rate: number, acceleration: number, mass: number, length: number): Record<string, number> {
  const force = mass * acceleration;
  return {
    m: 1,
    "m/s": rate,
    "m/s^2": rate ** 2,
    rad: 1 / length,
    "rad/s": rate / length,
    "rad/s^2": rate ** 2 / length,
    N: force,
    N·m: force * length,
    J: force * length,
  };
}

/** The greatest gain at a frequency that is only rounding error. A unit that is not known gets the benefit of the doubt. */
export function noiseGain(scales: Scales, hertz: number, outputUnit: string, inputUnit: string): number {
  const { modes, length, mass, input } = scales;
  const rate = 2 * Math.PI * hertz;
  // Below the lowest mode, stiffness resists and not inertia.
  const acceleration = Math.max(rate, 2 * Math.PI * (modes[0]?.frequencyHz ?? 0)) ** 2;
  const resonances = modes.map(({ frequencyHz, dampingRatio }) => {
    const own = 2 * Math.PI * frequencyHz;
    return acceleration / Math.hypot(own ** 2 - rate ** 2, 2 * dampingRatio * own * rate) || 0;
  });
  const outputs = sizesAt(rate, acceleration, mass.least, length);
  const inputs = sizesAt(Math.sqrt(acceleration), acceleration, mass.most, length);
  const output = outputs[outputUnit] ?? Math.min(...Object.values(outputs));
  const cause = Math.max(inputs[inputUnit] ?? Math.max(...Object.values(inputs)), input / length);
  return (noiseShare * Math.max(1, ...resonances) * output) / cause || 0;
}
