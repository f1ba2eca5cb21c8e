// What settling did: how far things moved, and whether they fell out of a balance that could be held.

import type { Progress, Settled } from "../engine/analyses";
import type { Layout, Picture } from "../engine/picture";
import { type Engine, EngineError, type Source } from "../engine/types";
import { type Scene, textOf, without } from "../model/scene";

export interface Movement {
  /** An index in the scene's parts. */
  part: number;
  shift: number[];
  turn: number;
}

/** The coordinates that keep an unstable scene in its balance, and the parts on which to lock them. */
export interface Hold {
  parts: number[];
  lock: string[];
}

export interface Settling extends Settled {
  /** For each part that moved, its farthest node. The farthest part comes first. */
  movements: Movement[];
  /** `axes` are those along which it strayed: none if it only turned. After a flip it is back in line with where it was. */
  instability?: { fall: Movement; axes: number[]; isFlip: boolean; hold: Hold };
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

type Start = Picture & { energy: number };

function startOf(engine: Engine, source: Source): Start {
  const run = engine.start(source);
  try {
    return { layout: run.layout, frame: run.frame(), energy: run.values(["energy.total"])[0] };
  } finally {
    run.dispose();
  }
}

/** The forces of rockets, balloons and the like, for each node and axis. They have no energy to count. */
function appliedForces(engine: Engine, source: Source, { parts }: Layout): number[] {
  if (!parts.some(({ fields }) => fields.on)) return [];
  const scene = without(JSON.parse(source.text) as Scene, "changes", "record", "run");
  const forcesWith = (hasDevices: boolean) => {
    const kept = scene.parts.filter((_, index) => parts[index].nodeCount > 0 || (hasDevices && parts[index].fields.on));
    return startOf(engine, { ...source, text: textOf({ ...scene, parts: kept }) }).frame.forces;
  };
  try {
    const [loaded, bare] = [forcesWith(true), forcesWith(false)];
    return Array.from(bare, (force, index) => loaded[index] - force);
  } catch (error) {
    // A signal reads a part that was left out.
    if (error instanceof EngineError) return [];
    throw error;
  }
}

/**
 * Of the energy that is set free on the way from `poised` to `rest`, the share that the first force along `axes` would
 * give if it were kept up. In a bowl that is more than all of it; from a summit it is next to none.
 */
function firstForceShare(engine: Engine, poised: Source, rest: Source): (axes?: number[]) => number {
  const [top, foot] = [startOf(engine, poised), startOf(engine, rest)];
  const workOf = (forces: Iterable<number>, axes?: number[]) =>
    [...forces].reduce((sum, force, index) => {
      const shift = foot.frame.positions[index] - top.frame.positions[index] || 0;
      return axes && !axes.includes(index % top.layout.dimensions) ? sum : sum + force * shift;
    }, 0);
  const [first, last] = [poised, rest].map((source) => workOf(appliedForces(engine, source, top.layout)));
  const fall = top.energy - foot.energy + (first + last) / 2;
  return (axes) => (fall > 1e-6 * Math.abs(top.energy) ? Math.abs(workOf(top.frame.forces, axes)) / fall : Infinity);
}

/** The sets of axes that a fall may be along: all but that of the load, which is likeliest to be gravity's or the shift's. */
function waysToFall({ dimensions, gravity }: Layout, { shift }: Movement): number[][] {
  if (dimensions === 1) return [[0]];
  const axes = [0, 1, 2].slice(0, dimensions);
  const byPull = axes.toSorted(
    (a, b) => Math.abs(gravity[b]) - Math.abs(gravity[a]) || Math.abs(shift[b]) - Math.abs(shift[a]),
  );
  return byPull.map((free) => axes.filter((axis) => axis !== free));
}

/** The scene settled with a hold, and then let go. */
function poisedScene(engine: Engine, source: Source, hold: Hold): Scene {
  const scene: Scene = JSON.parse(source.text);
  const held: Scene = JSON.parse(engine.settle({ ...source, text: textOf(withHold(scene, hold)) }).text);
  return { ...held, parts: held.parts.map((part, index) => ({ ...part, lock: scene.parts[index].lock })) };
}

/** Whether it comes to a summit when it is settled with that hold. */
function isHeldOnSummit(engine: Engine, source: Source, rest: Source, hold: Hold): boolean {
  try {
    return firstForceShare(engine, { ...source, text: textOf(poisedScene(engine, source, hold)) }, rest)() < 0.25;
  } catch (error) {
    // Held so, it has no rest.
    if (error instanceof EngineError) return false;
    throw error;
  }
}

/** Settles it again without the motion along some axes, and then without turning either. */
function instabilityOf(engine: Engine, source: Source, rest: Source, movements: Movement[]): Settling["instability"] {
  const { layout } = engine.sketch(source);
  const isFar = (shift: number[]) => Math.hypot(...shift) > 0.02 * layout.size;
  const movers = movements.filter(({ part, shift }) => layout.parts[part].nodeCount === 1 && isFar(shift));
  if (movers.length === 0) return undefined;
  const shareAsDrawn = firstForceShare(engine, source, rest);
  for (const axes of waysToFall(layout, movers[0])) {
    const aside = movers.filter(({ shift }) => isFar(axes.map((axis) => shift[axis])));
    const isFlip = aside.length === 0;
    const strays = isFlip ? movers : aside;
    // What plainly sags under its load is spared the further settling.
    const isLevel = !isFlip && axes.every((axis) => layout.gravity[axis] === 0);
    if (!isLevel && shareAsDrawn(isFlip ? undefined : axes) > 0.5) continue;
    const along = axes.map((axis) => "xyz"[axis]);
    for (const lock of layout.dimensions === 2 ? [along, [...along, "angle"]] : [along]) {
      const hold = { parts: strays.map(({ part }) => part), lock };
      if (isHeldOnSummit(engine, source, rest, hold)) return { fall: strays[0], axes, isFlip, hold };
    }
  }
  return undefined;
}

/** A hull may roll over with no force and no shift. It was unstable if a small heel brings a torque that heels it more. */
function rollOf(engine: Engine, source: Source, movements: Movement[]): Settling["instability"] {
  const { layout, frame } = engine.sketch(source);
  const fall = movements.find(({ part, turn }) => {
    const { shape } = layout.parts[part].fields;
    return Math.abs(turn) > 0.3 && shape !== undefined && !shape.circle;
  });
  if (!fall || layout.dimensions !== 2) return undefined;
  const hold = { parts: [fall.part], lock: ["angle"] };
  try {
    const scene = poisedScene(engine, source, hold);
    const [upright, heeled] = [0, 0.1 * fall.turn].map((heel) => {
      const { id = "unnamed_hull", ...body } = scene.parts[fall.part];
      const angle = frame.angles[layout.parts[fall.part].firstNode] + heel;
      const text = textOf({ ...scene, parts: scene.parts.with(fall.part, { ...body, id, angle }) });
      const run = engine.start({ ...source, text });
      try {
        return run.values([`${id}.angular_acceleration`])[0] * Math.sign(fall.turn);
      } finally {
        run.dispose();
      }
    });
    return heeled > 2 * Math.abs(upright) ? { fall, axes: [], isFlip: false, hold } : undefined;
  } catch (error) {
    // It has no rest so, or a joint forbids the heel.
    if (error instanceof EngineError) return undefined;
    throw error;
  }
}

export function settle(engine: Engine, source: Source, progress: Progress): Settling {
  const settled = engine.settle(source, progress);
  const rest = { ...source, text: settled.text };
  const movements = movementsBetween(engine.sketch(source), engine.sketch(rest));
  const instability = instabilityOf(engine, source, rest, movements) ?? rollOf(engine, source, movements);
  return { ...settled, movements, instability };
}
