import { negated } from "../../document/formulas";
import type { Editing } from "../../document/part-editing";
import { rewriteExpressions } from "../../document/references";
import type { FigureMaker } from "../../draw/figure";
import { edgeWidth } from "../../draw/figure";
import type { Pen } from "../../draw/pen";
import { arc, clipped, fullTurn, segment } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout } from "../../engine/picture";
import { sizeOf } from "../../figures/joint";
import { convexHull } from "../../math/hull";
import { minus, moved, unit } from "../../math/vectors";
import type { PartModule } from "../module";

/** The `b` of each of its joints; none unless it has both. */
function endsOf({ layout }: Stage, { fields }: PartLayout): Attachment[] {
  const ids: unknown[] = [fields.a, fields.b];
  const ends = ids.flatMap((id) => layout.parts.find(({ name }) => name === id)?.fields.b ?? []);
  return ends.length < 2 || ends.some(({ node }) => node === undefined) ? [] : ends;
}

/** A dashed belt round its two joints. */
const figure: FigureMaker = (stage, part) => {
  const ends = endsOf(stage, part);
  const belt = convexHull(ends.flatMap((end) => arc(stage.at(end), sizeOf(stage, 11), 0, fullTurn)));
  if (belt.length === 0) return undefined;
  const points = [...belt, belt[0]];
  const paint = (pen: Pen) => {
    // Dashes far out of view would take long to draw.
    pen.begin();
    for (const [index, from] of belt.entries()) {
      const seen = clipped(from, points[index + 1], stage.bounds);
      if (seen) segment(pen, ...seen);
    }
    pen.stroke(stage.palette.ink, edgeWidth(stage.weight), 0.7, [5, 4]);
  };
  return { outlines: [{ points, radius: 2 }], paint };
};

/** It goes on tying the same motions when a mirror has reversed the coordinate of either joint. */
const reverse: Editing["reverse"] = (coupling, isReversed) => {
  const [a, b] = [isReversed(coupling.a), isReversed(coupling.b)];
  const { law, start, ratio } = coupling;
  if (law === undefined) return a === b || ratio === undefined ? coupling : { ...coupling, ratio: negated(ratio) };
  const reflected = rewriteExpressions(law, (name, kind) =>
    a && kind === "parameter" && name === "x" ? "(-x)" : name,
  );
  const plain = typeof reflected === "string" ? reflected.replaceAll("(-(-x))", "x") : reflected;
  return { ...coupling, law: b ? negated(plain) : plain, ...(a && start !== undefined && { start: negated(start) }) };
};

const solid: SolidMaker = (solid, part) => {
  const [a, b] = endsOf(solid.stage, part).map((end) => solid.stage.spot(end));
  if (!a) return;
  const [aside] = solid.across(unit(minus(b, a)));
  const sides = [1, -1].map((side) => [a, b].map((end) => moved(end, aside, side * sizeOf(solid.stage, 9))));
  solid.cord([...sides[0], ...sides[1].toReversed(), sides[0][0]], 0.8, solid.stage.palette.faintText);
};

export default {
  drawing: { layer: "guides", figure, solid },
  editing: { reverse },
} satisfies PartModule;
