import { Link } from "lucide-preact";
import type { Motion } from "../../document/motion";
import { turnVector } from "../../document/motion";
import type { PosedPart } from "../../document/part-editing";
import type { Pose } from "../../document/pose";
import { Refusal } from "../../document/refusal";
import { between, clamp, distance, rounded, tidy } from "../../math/vectors";
import type { Json, Part } from "../../model/scene";
import { isList } from "../../model/scene";
import { numberedSuffixes } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { grip } from "../../painting/draft";
import { atOutline, isBuried, linkSpanOf } from "../../painting/links";
import type { Preview } from "../../painting/preview";
import type { PartModule } from "../module";

const build: Build = (draft, from, to) => {
  const { a: first, b: last, weight } = linkSpanOf(draft, from, to, true);
  // Its links are all solid or none, so it is hooked on where it leaves a body.
  const [a, b] = [atOutline(draft, first, last.point), atOutline(draft, last, first.point)];
  const length = distance(a.point, b.point);
  if (length < 0.1 * draft.span) throw new Refusal("There is no room for a chain between those.");
  const segments = clamp(Math.round(length / (0.3 * draft.span)), 3, 40);
  const outermost = [1, segments - 1].map((joint) => between(a.point, b.point, joint / segments));
  const isSolid = !isBuried(draft, [a, b], outermost) && length / segments > 0.2 * draft.span;
  if (!isSolid && a.point.length > 1)
    draft.notice = "This chain passes through things, since it is short or starts inside a wheel. A rope would not.";
  // Pulled straight between two things that hold, its tension would be all but infinite.
  const sags = a.point.length > 1 && [a, b].every(({ node, mass }) => node !== undefined || mass === 0);
  draft.add("chain", {
    a: a.attachment,
    b: b.attachment,
    segments,
    link: { type: "rod", ...(isSolid && { solid: true }) },
    total_mass: rounded((0.08 * segments * weight) / draft.gravity),
    ...(sags && { length: rounded(1.05 * length, 3) }),
    radius: rounded(0.04 * draft.span, 1),
    ...(isSolid && grip),
  });
};

/** A `deflection` has a vector for each particle. */
function turnedDeflection(deflection: readonly Json[], motion: Motion, pose: Pose): number[] {
  const vectors = deflection.flatMap((_, index) =>
    index % 2 ? [] : [pose.vector(deflection.slice(index, index + 2))],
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
