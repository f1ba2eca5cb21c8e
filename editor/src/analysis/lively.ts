import type { Engine, Source } from "../engine/types";

interface Given {
  source: Source;
  /** The names of the nodes to choose among. */
  nodes: readonly string[];
}

/** The node and axis that move most in the lowest mode that moves any. A push there is sure to get a response. */
export function livelyPlace(engine: Engine, { source, nodes }: Given): { node: string; axis: number } | undefined {
  const { rest, modes } = engine.modes(source, 10);
  const { parts, dimensions } = rest.layout;
  const candidates = parts.filter(({ name }) => nodes.includes(name));
  for (const { displacements } of modes.filter(({ frequencyHz }) => frequencyHz > 0)) {
    const places = candidates.flatMap(({ name, firstNode }) =>
      Array.from({ length: dimensions }, (_, axis) => {
        return { node: name, axis, size: Math.abs(displacements[firstNode * dimensions + axis]) };
      }),
    );
    const [largest] = places.sort((a, b) => b.size - a.size);
    if (largest?.size > 1e-3) return largest;
  }
  return undefined;
}
