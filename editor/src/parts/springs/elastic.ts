import type { Figure, LinkPiece, SolidLink } from "../../draw/figure";
import type { Solid } from "../../draw/solid";
import type { Fields } from "../../engine/picture";
import { specularOf, windingsOf } from "../../figures/coil";
import { coiled, cord } from "../../figures/link";
import { addCoil, addCord } from "../../figures/space/link";
import { clamp } from "../../math/vectors";
import { endDots, icon } from "../../painting/icon";
import { linkBuilder, stiffnessFor } from "../../painting/links";
import type { PartModule } from "../module";

/** It is a coil only if its turns are asked for. */
const isCoil = (fields: Fields): boolean => windingsOf(fields) !== 6 && windingsOf(fields) > 0;

/** It thins as it stretches. */
function widthOf({ fields, rest, slack, weight }: LinkPiece | SolidLink, scale: number): number {
  const width = fields.radius === undefined ? 5 * weight : 2 * fields.radius * scale;
  return width * clamp(rest / Math.max(rest - slack, rest) || 1, 0.35, 1);
}

const band = (piece: LinkPiece): Figure =>
  isCoil(piece.fields) ? coiled(piece) : cord(piece, widthOf(piece, piece.stage.scale), specularOf(piece.fields));

const solid = (solid: Solid, link: SolidLink): void =>
  isCoil(link.fields) ? addCoil(solid, link) : addCord(solid, link, widthOf(link, solid.stage.scale));

const build = linkBuilder("elastic", (span) => ({ stiffness: stiffnessFor(span, 0.2), damping_ratio: 0.05 }));

export default {
  drawing: { link: { body: band, solid, fillsSpan: true, leadWidth: 3.5 } },
  tools: [
    {
      label: "Elastic",
      icon: icon("M5 19C4 11 11 4 19 5c1 8-6 15-14 14", endDots),
      key: "e",
      group: "Springs",
      order: 2,
      hint: "Drag between two things. It pulls, and never pushes.",
      gesture: "link",
      build,
    },
  ],
} satisfies PartModule;
