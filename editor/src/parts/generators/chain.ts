import { Link } from "lucide-preact";
import type { Motion } from "../../document/motion";
import { turnVector } from "../../document/motion";
import type { PosedPart } from "../../document/part-editing";
import type { Pose } from "../../document/pose";
import { Refusal } from "../../document/refusal";
import { between, clamp, distance, dot, minus, rounded, tidy, type Vector } from "../../math/vectors";
import { partOfNode, reachOf } from "../../model/geometry";
import type { Json, Part } from "../../model/scene";
import { isList } from "../../model/scene";
import { isBody, numberedSuffixes } from "../../model/traits";
import type { Build, Draft, End } from "../../painting/draft";
import { grip } from "../../painting/draft";
import { atOutline, exitOf, isBuried, linkSpanOf } from "../../painting/links";
import type { Preview } from "../../painting/preview";
import type { PartModule } from "../module";

/** In spans. */
const shortestLink = 0.15;

/** Its links are all solid or none. So a rod leads it out of a wheel or a large mass, to a shackle at the rim. */
function ledOut(draft: Draft, end: End, toward: Vector, radius: number, mass: number): End {
  const part = draft.picture.layout.parts[partOfNode(draft.picture, end.node ?? -1) ?? -1];
  const isLarge = part && !isBody(end.type) && reachOf(part) > shortestLink * draft.span;
  const rim = isLarge && exitOf(draft, end, toward, 1.5 * radius);
  if (!rim) return end;
  const shackle = draft.particle(rim, mass, { radius }, "shackle");
  draft.add("rod", { a: end.attachment, b: shackle.attachment }, "lead");
  return shackle;
}

const build: Build = (draft, from, to) => {
  const { a: first, b: last, weight } = linkSpanOf(draft, from, to, true);
  const [radius, linkMass] = [rounded(0.04 * draft.span, 1), (0.08 * weight) / draft.gravity];
  const hooks = [atOutline(draft, first, last.point), atOutline(draft, last, first.point)];
  const [a, b] = hooks.map((hook, index) => ledOut(draft, hook, hooks[1 - index].point, radius, linkMass));
  const length = distance(a.point, b.point);
  if (length < 0.1 * draft.span || dot(minus(b.point, a.point), minus(last.point, first.point)) < 0)
    throw new Refusal("There is no room for a chain between those.");
  // A link that is shorter than the mass at an end would lie inside that mass.
  const most = Math.max(2, Math.floor(length / (shortestLink * draft.span)));
  const segments = clamp(Math.round(length / (0.3 * draft.span)), Math.min(3, most), 40);
  const outermost = [1, segments - 1].map((joint) => between(a.point, b.point, joint / segments));
  const isSolid = !isBuried(draft, hooks, outermost);
  if (!isSolid && a.point.length > 1)
    draft.notice = "This chain passes through things, since it lies inside what it is tied to.";
  // Pulled straight between two things that hold, its tension would be all but infinite.
  const sags = a.point.length > 1 && hooks.every(({ node, mass }) => node !== undefined || mass === 0);
  draft.add("chain", {
    a: a.attachment,
    b: b.attachment,
    segments,
    link: { type: "rod", ...(isSolid && { solid: true }) },
    total_mass: rounded(segments * linkMass),
    ...(sags && { length: rounded(1.05 * length, 3) }),
    radius,
    ...(isSolid && grip),
  });
};

/** A `deflection` has a vector for each particle. */
function turnedDeflection(deflection: readonly Json[], motion: Motion, pose: Pose): number[] {
  const vectors = deflection.flatMap((_, index) =>
    index % pose.dimensions ? [] : [pose.vector(deflection.slice(index))],
  );
  return vectors.flatMap((vector) => tidy(turnVector(motion, vector)));
}

function transform(chain: Part, { pose }: PosedPart, motion: Motion): Part {
  if (motion.shift || !isList(chain.deflection)) return chain;
  return { ...chain, deflection: turnedDeflection(chain.deflection, motion, pose) };
}

function previewChain(preview: Preview, part: Part): void {
  const [a, b, segments] = [preview.at(part.a), preview.at(part.b), Number(part.segments)];
  preview.link(part);
  for (let joint = 1; joint < segments; joint++) preview.ring(between(a, b, joint / segments), 3);
}

export default {
  traits: {
    generator: {
      suffixes: numberedSuffixes,
      numbering: { suffixOf: (_, offset) => `_${offset + 1}`, offsetOf: (_, [number]) => number - 1 },
    },
  },
  drawing: { layer: "generators", distantStyle: "line" },
  editing: { transform },
  tools: [
    {
      label: "Chain",
      icon: Link,
      key: "k",
      group: "Rods and ropes",
      order: 3,
      hint: "Drag between two things.",
      gesture: "link",
      build,
    },
  ],
  preview: previewChain,
  handles: { ends: true },
} satisfies PartModule;
