// What settling did: how far things moved, and whether they fell out of a balance that could be held.

import type { Progress, Settled } from "../engine/analyses";
import type { Picture } from "../engine/picture";
import { type Engine, EngineError, type Source } from "../engine/types";
import { type Scene, textOf } from "../model/scene";

export interface Movement {
  /** An index in the scene's parts. */
  part: number;
  shift: number[];
  turn: number;
}

/** The coordinates that keep an unstable scene upright, and the parts on which to lock them. */
export interface Hold {
  parts: number[];
  lock: string[];
}

export interface Settling extends Settled {
  /** For each part that moved, its farthest node. The farthest part comes first. */
  movements: Movement[];
  instability?: { fall: Movement; hold: Hold };
}

export function withHold(scene: Scene, { parts, lock }: Hold): Scene {
  const held = scene.parts.map((part, index) =>
    parts.includes(index) ? { ...part, lock: [...new Set([...[part.lock ?? []].flat(), ...lock])] } : part,
  );
  return { ...scene, parts: held };
}

function movementsBetween({ layout, frame: from }: Picture, { frame: to }: Picture): Movement[] {
  const { dimensions, size } = layout;
  const reach = ({ shift, turn }: Movement) => Math.hypot(...shift) + 1e-3 * size * Math.abs(turn);
  const movements = layout.parts.flatMap(({ firstNode, nodeCount }, part) => {
    let farthest: Movement = { part, shift: [], turn: 0 };
    for (let node = firstNode; node < firstNode + nodeCount; node++) {
      const place = node * dimensions;
      const shift = Array.from(
        { length: dimensions },
        (_, axis) => to.positions[place + axis] - from.positions[place + axis],
      );
      const movement = { part, shift, turn: (to.angles[node] ?? 0) - (from.angles[node] ?? 0) };
      if (reach(movement) > reach(farthest)) farthest = movement;
    }
    return reach(farthest) > 1e-9 * size ? [farthest] : [];
  });
  return movements.sort((a, b) => reach(b) - reach(a));
}

function startOf(engine: Engine, source: Source): Picture & { energy: number } {
  const run = engine.start(source);
  try {
    return { layout: run.layout, frame: run.frame(), energy: run.values(["energy.total"])[0] };
  } finally {
    run.dispose();
  }
}

/**
 * Whether a scene that is let go from `poised` falls to `rest` from the top of a hill. In a bowl the first force, kept
 * up all the way, would do more work than the fall gives; from a summit it does next to none.
 */
function isSummit(engine: Engine, poised: Source, rest: Source): boolean {
  const [top, foot] = [startOf(engine, poised), startOf(engine, rest)];
  const { forces, positions } = top.frame;
  const work = [...forces].reduce(
    (sum, force, index) => sum + force * (foot.frame.positions[index] - positions[index]),
    0,
  );
  const fall = top.energy - foot.energy;
  return fall > 1e-6 * Math.abs(top.energy) && Math.abs(work) < 0.25 * fall;
}

/** Settles it again without sideways motion, and then without turning either, and looks at what is let go there. */
function instabilityOf(engine: Engine, source: Source, rest: Source, movements: Movement[]): Settling["instability"] {
  const { layout } = engine.sketch(source);
  const scene: Scene = JSON.parse(source.text);
  const level = [0, 1, 2].filter((axis) => layout.gravity[axis] === 0);
  if (level.length === layout.dimensions) return undefined;
  const strays = movements.filter(
    ({ part, shift }) =>
      layout.parts[part].nodeCount === 1 && Math.hypot(...level.map((axis) => shift[axis])) > 0.02 * layout.size,
  );
  if (strays.length === 0) return undefined;
  const sideways = level.map((axis) => "xyz"[axis]);
  for (const lock of layout.dimensions === 2 ? [sideways, [...sideways, "angle"]] : [sideways]) {
    const hold = { parts: strays.map(({ part }) => part), lock };
    try {
      const held: Scene = JSON.parse(engine.settle({ ...source, text: textOf(withHold(scene, hold)) }).text);
      const parts = held.parts.map((part, index) => ({ ...part, lock: scene.parts[index].lock }));
      if (isSummit(engine, { ...source, text: textOf({ ...held, parts }) }, rest)) return { fall: strays[0], hold };
    } catch (error) {
      // Held so, it has no rest.
      if (!(error instanceof EngineError)) throw error;
    }
  }
  return undefined;
}

export function settle(engine: Engine, source: Source, progress: Progress): Settling {
  const settled = engine.settle(source, progress);
  const rest = { ...source, text: settled.text };
  const movements = movementsBetween(engine.sketch(source), engine.sketch(rest));
  return { ...settled, movements, instability: instabilityOf(engine, source, rest, movements) };
}
