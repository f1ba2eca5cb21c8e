import { withGroundsFixed } from "../document/grounds";
import { freshName } from "../document/references";
import type { Layout } from "../engine/picture";
import { axisNames } from "../model/declarations";
import type { Json, Part, Scene } from "../model/scene";
import { isList } from "../model/scene";
import { isNode, isPrescribed } from "../model/traits";
import type { Parameter } from "../run/parameters";

/** An input of a frequency response. */
export interface Input {
  label: string;
  unit: string;
  /** The node and axis that it shakes, if it is one. */
  place?: { node: string; axis: number };
  /** What to bear in mind when reading the outputs. */
  note?: string;
  /** The scene, with whatever it needs to be shaken so, and the parameter that does it. */
  rig(): { scene: Scene; parameter: string; recorded?(output: string): string };
}

const drivers = ["force", "torque", "thrust", "displacement", "velocity", "acceleration"];
const maxNodes = 200;

/** An anchor's own displacement, which keeps it where it starts, plus the shake. */
function plus(displacement: Json | undefined, parameter: string): string {
  return typeof displacement === "string" || typeof displacement === "number"
    ? `(${displacement}) + ${parameter}`
    : parameter;
}

/** Shakes a node along an axis: an anchor by moving it, and a mass by a force. */
function excitation(scene: Scene, node: Part, axis: number, axes: readonly string[]): Input {
  const isAnchor = isPrescribed(node.type);
  return {
    label: `${isAnchor ? "Move" : "Push"} ${node.id} along ${axes[axis]}`,
    unit: isAnchor ? "m" : "N",
    place: { node: node.id ?? "", axis },
    rig() {
      const parameter = freshName(scene, "shake");
      const { velocity: _, acceleration: __, ...still } = node;
      const own = isList(node.displacement) ? node.displacement : axes.map(() => 0);
      const displacement = own.map((value, index) => (index === axis ? plus(value, parameter) : value));
      const force = axes.map((_, index) => (index === axis ? parameter : 0));
      const parts = isAnchor
        ? scene.parts.map((part) => (part === node ? { ...still, displacement } : part))
        : [...scene.parts, { type: "force", on: node.id, force }];
      return { scene: { ...scene, parameters: { ...scene.parameters, [parameter]: 0 }, parts }, parameter };
    },
  };
}

/** Seen from a floor that accelerates, all that is fixed stays put, and gravity changes by the opposite. */
function floorShake(scene: Scene, layout: Layout, axis: number, axes: readonly string[]): Input {
  return {
    label: `Shake the ground and all fixed points along ${axes[axis]}`,
    unit: "m/s^2",
    note: "Positions and velocities are relative to the ground. Accelerations are absolute.",
    rig() {
      const parameter = freshName(scene, "shake");
      const own = isList(scene.gravity) ? scene.gravity : axes.map(() => 0);
      const gravity = own.map((value, index) => (index === axis ? `(${value}) - ${parameter}` : value));
      const acceleration = new RegExp(`\\b\\w+\\.a(${axes[axis]}|${axis + 1})\\b`, "g");
      return {
        scene: { ...withGroundsFixed(scene, layout), parameters: { ...scene.parameters, [parameter]: 0 }, gravity },
        parameter,
        recorded: (output) => output.replace(acceleration, `($& + ${parameter})`),
      };
    },
  };
}

/** The likeliest comes first: a parameter that drives a part, an anchor that moves, or a push on `output`'s node. */
export function listInputs(scene: Scene, layout: Layout, parameters: readonly Parameter[], output = ""): Input[] {
  const axes = axisNames("", layout.dimensions);
  const driving = scene.parts.flatMap((part) => drivers.flatMap((field) => (isDriver(part, field) ? part[field] : [])));
  const ranked: { input: Input; rank: number }[] = parameters.map(({ name, unit, factor }) => ({
    input: { label: name, unit: factor === 1 ? unit : "", rig: () => ({ scene, parameter: name }) },
    rank: driving.includes(name) ? 0 : 5,
  }));
  const nodes = scene.parts.filter(({ id, type }) => id && isNode(type));
  if (layout.nodes > 0)
    for (const axis of axes.keys()) ranked.push({ input: floorShake(scene, layout, axis, axes), rank: 3 });
  for (const node of nodes.slice(0, maxNodes))
    for (const [axis, name] of axes.entries()) {
      const motion = isPrescribed(node.type) ? (node.displacement ?? node.velocity ?? node.acceleration) : undefined;
      const isWatched = !isPrescribed(node.type) && output.startsWith(`${node.id}.`) && output.endsWith(name);
      const rank = isList(motion) && motion[axis] ? 1 : isWatched ? 2 : 4;
      ranked.push({ input: excitation(scene, node, axis, axes), rank });
    }
  return ranked.sort((a, b) => a.rank - b.rank).map(({ input }) => input);
}

/** A mass's `velocity` is only where it starts. */
const isDriver = (part: Part, field: string): boolean =>
  part[field] !== undefined && (field !== "velocity" || isPrescribed(part.type));
