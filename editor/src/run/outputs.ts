import type { Layout, PartLayout } from "../engine/picture";
import { axisNames, outputsIn } from "../model/declarations";
import { generatedParticle, suffixOf } from "../model/nodes";

export interface Output {
  name: string;
  unit: string;
}

const energies = ["kinetic", "gravity", "elastic", "total", "supplied", "dissipated", "error"];

const named = (owner: string, outputs: readonly Output[]): Output[] =>
  outputs.map(({ name, unit }) => ({ name: `${owner}.${name}`, unit }));

/** Of a generator's many nodes, one to stand as an example. */
function firstNodeName(part: PartLayout): string | undefined {
  const suffix = part.nodeCount > 0 && suffixOf(part, 0);
  return suffix ? part.name + suffix : undefined;
}

function wholeScene(dimensions: number): Output[] {
  return [
    ...energies.map((name) => ({ name: `energy.${name}`, unit: "J" })),
    ...axisNames("", dimensions).map((axis) => ({ name: `momentum.${axis}`, unit: "kg·m/s" })),
    ...(dimensions === 3 ? axisNames("angular_", 3) : ["angular"]).map((name) => ({
      name: `momentum.${name}`,
      unit: "kg·m^2/s",
    })),
  ];
}

/** What can be plotted. `ids` are those of the scene's parts; a part without one has no outputs. */
export function listOutputs({ parts, dimensions }: Layout, ids: readonly (string | undefined)[]): Output[] {
  const ofParts = parts.flatMap((part, index) => {
    if (ids[index] === undefined) return [];
    const example = firstNodeName(part);
    const own = named(part.name, outputsIn(part.type, dimensions));
    return example ? [...named(example, outputsIn(generatedParticle.type, dimensions)), ...own] : own;
  });
  return [...ofParts, ...wholeScene(dimensions)];
}

/** The outputs of the thing with this name, which may be one of a generator's nodes or links. */
export function outputsOf(owner: string, { parts, dimensions }: Layout): Output[] {
  const part = parts.find(({ name }) => name === owner);
  if (part) return named(owner, outputsIn(part.type, dimensions));
  const maker = parts.find(
    ({ name, nodeCount, linkCount }) => nodeCount + linkCount > 1 && owner.startsWith(`${name}_`),
  );
  if (!maker) return wholeScene(dimensions).filter(({ name }) => name.startsWith(`${owner}.`));
  const isLink = owner.startsWith(`${maker.name}_link_`);
  const { type } = isLink ? (maker.fields.link ?? { type: "spring" }) : generatedParticle;
  return named(owner, outputsIn(type, dimensions));
}

/** Undefined if the scene has no such output. */
export function unitOf(output: string, layout: Layout): string | undefined {
  const owner = output.slice(0, Math.max(0, output.lastIndexOf(".")));
  const all = outputsOf(owner, layout);
  // "x1" and "v1" are other names for "x" and "vx".
  const spelling = output.replace(/\.(?:x|([vaf]))([123])$/, (_, prefix = "", axis) => `.${prefix}${"xyz"[axis - 1]}`);
  return all.find(({ name }) => name === output || name === spelling)?.unit;
}

const otherWords: [RegExp, string][] = [
  [/^[xyz]$/, "position displacement distance"],
  [/^v[xyz]$/, "velocity speed"],
  [/^a[xyz]$/, "acceleration"],
  [/^f[xyz]$/, "force reaction load"],
  [/^force$/, "tension compression load"],
  [/^angle$/, "rotation tilt"],
  [/^angular_velocity$/, "spin"],
  [/^extension$/, "stretch"],
  [/^gravity$/, "potential"],
];

/** What else a user may call an output. Height is along gravity or, without any, up the page. */
export function wordsFor(output: string, { gravity, dimensions }: Layout): string {
  const name = output.slice(output.lastIndexOf(".") + 1);
  const pulls = gravity.map(Math.abs);
  const up = Math.max(...pulls) > 0 ? pulls.indexOf(Math.max(...pulls)) : Math.min(dimensions, 3) - 1;
  if (output.startsWith("momentum.")) return "";
  const words = otherWords.find(([names]) => names.test(name))?.[1] ?? "";
  return name === "xyz"[up] ? `${words} height altitude` : words;
}
