import type { Figure, LinkPiece, SolidLink } from "../../draw/figure";
import { edgeWidth } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import type { Pen } from "../../draw/pen";
import { placeFrom, segment, slab, span } from "../../draw/shapes";
import type { Solid } from "../../draw/solid";
import { specularOf, strokeWire } from "../../figures/coil";
import { coilRadius } from "../../figures/link";
import { between, clamp, distance, rounded } from "../../math/vectors";
import { icon } from "../../painting/icon";
import { linkBuilder } from "../../painting/links";
import type { PartModule } from "../module";

/** A dashpot: the cylinder stays with `a`, and the piston moves with `b`. */
function dashpot(piece: LinkPiece): Figure {
  const { a, b, rest, weight, stage, fields } = piece;
  const length = span(a, b);
  const half = fields.radius === undefined ? 0.75 * coilRadius(piece) : coilRadius(piece);
  const barrel = Math.min(0.5 * Math.max(rest, 40 * weight), 0.7 * length, 12 * half);
  const bottom = Math.max(0.1 * length, (Math.min(length, rest) - barrel) / 2) * 0.9;
  const piston = bottom + barrel * clamp(0.5 - (0.9 * piece.slack) / (rest || length || 1), 0.1, 0.9);
  const place = placeFrom(a, b);
  const paint = (pen: Pen) => {
    const wire = piece.wire(2.6 * weight);
    slab(pen.begin(), place, bottom, bottom + barrel, half, 2.5 * weight).fill(stage.palette.paper);
    slab(pen.begin(), place, bottom, piston, half, 2.5 * weight).fill(wire.color, 0.3 + 0.2 * specularOf(fields));
    segment(pen.begin(), a, place(bottom, 0));
    segment(pen, place(piston, 0), b);
    strokeWire(segment(pen, place(piston, -0.72 * half), place(piston, 0.72 * half)), wire);
    slab(pen.begin(), place, bottom, bottom + barrel, half, 2.5 * weight).stroke(stage.palette.ink, edgeWidth(weight));
  };
  return { outlines: [{ points: [a, b], radius: half }], paint };
}

function solid(solid: Solid, link: SolidLink): void {
  const { a, b, rest, weight, color } = link;
  const radius = 0.75 * coilRadius({ ...link, stage: solid.stage });
  const barrel = Math.min((0.5 * rest) / distance(a, b), 0.8);
  solid.rod(a, b, 1.5 * weight, solid.stage.palette.metal);
  solid.along(meshes.drum(), between(a, b, 0.1), between(a, b, 0.1 + barrel), radius, color);
}

const build = linkBuilder("damper", ({ weight, length }, { gravity }) => ({
  damping: rounded((3 * weight) / Math.sqrt(gravity * length)),
}));

export default {
  drawing: { link: { body: dashpot, solid } },
  tools: [
    {
      label: "Damper",
      icon: icon("M1 12h5M17 6H6v12h11M12 9.5v5M12 12h11"),
      key: "d",
      group: "Springs",
      order: 3,
      hint: "Drag between two things, to slow their motion.",
      gesture: "link",
      build,
    },
  ],
} satisfies PartModule;
