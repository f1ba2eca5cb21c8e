// Many links and particles in space. The more there are, the less of each is drawn: coils, then rods, then lines.

import { colorOf } from "../../draw/palette";
import { drawingOf } from "../../draw/part-drawing";
import { type Batch, sample } from "../../draw/plan";
import type { Solid } from "../../draw/solid";
import { addLink } from "../../figures/space/link";
import { clamp } from "../../math/vectors";
import { isGenerator } from "../../model/traits";
import { batchWeight, dotRadius, linkTest, maxCoils, maxDots, nodesInView } from "../batches";
import { addSkin, hasSkin } from "./skin";

const maxRods = 700;
const maxLines = 60_000;

/** Lines from one end of the stage's plan to another. One with no length is a dot. */
function addStrands(solid: Solid, count: number, ends: (index: number) => number[], colors: readonly string[]): void {
  const { xs, ys, depths = xs } = solid.stage;
  const strands = { ends: new Float32Array(6 * count), tints: new Uint8Array(count), colors };
  for (let index = 0; index < count; index++) {
    const [a, b, tint] = ends(index);
    strands.ends.set([xs[a], -ys[a], depths[a], xs[b] + (a === b ? 1.5 : 0), -ys[b], depths[b]], 6 * index);
    strands.tints[index] = tint;
  }
  solid.strands.push(strands);
}

function addLinks(solid: Solid, batch: Batch, color?: string): void {
  const { stage } = solid;
  const { layout, plan, palette } = stage;
  const part = layout.parts[batch.parts[0]];
  const links = sample(batch.links.filter(linkTest(stage)), maxLines);
  const weight = isGenerator(part) ? batchWeight(stage, batch) : stage.weight;
  const endsOf = (link: number) => [plan.ends[2 * link], plan.ends[2 * link + 1], color ? 0 : stage.tint(link)];
  const colors = color ? [color] : palette.tints;
  if (links.length > maxRods) addStrands(solid, links.length, (index) => endsOf(links[index]), colors);
  else if (links.length > maxCoils || batch.spacing * stage.scale < 26) {
    const radius = drawingOf(part.type).distantStyle === "line" ? 1.3 * stage.weight : 1.8 * weight;
    for (const [a, b, tint] of links.map(endsOf)) solid.rod(stage.nodeSpot(a), stage.nodeSpot(b), radius, colors[tint]);
  } else for (const link of links) addLink(solid, layout.parts[plan.linkParts[link]], link, weight);
}

function addParticles(solid: Solid, batch: Batch, color: string, isAlone: boolean): void {
  const { stage } = solid;
  const radius = dotRadius(stage, batch, batch.particles[0]);
  // Dots that are too small or too many are left out where links show the shape.
  const dots = isAlone || radius > 2 ? nodesInView(stage, batch.particles, radius) : [];
  if (dots.length <= maxDots)
    for (const node of dots) solid.ball(stage.nodeSpot(node), Math.max(1.5, dotRadius(stage, batch, node)), color);
  else if (isAlone) {
    const some = sample(dots, maxLines);
    addStrands(solid, some.length, (index) => [some[index], some[index], 0], [color]);
  }
}

export function addBatch(solid: Solid, batch: Batch): void {
  const { stage } = solid;
  const part = stage.layout.parts[batch.parts[0]];
  const link = part.fields.link ?? part.fields;
  const linkColor = colorOf(link) ?? colorOf(part.fields);
  const isSkinned = batch.links.length > maxCoils && link.render !== false && hasSkin(stage, part);
  // A skin hides all within it, unless it has broken open.
  const isWhole =
    isSkinned && !stage.frame.shares.subarray(part.firstLink, part.firstLink + part.linkCount).includes(0);
  if (isSkinned) addSkin(solid, part, linkColor);
  if (!isWhole) {
    if (link.render !== false || stage.options.editing) addLinks(solid, batch, linkColor);
    const color = colorOf(part.fields) ?? linkColor ?? stage.palette.particle;
    // Beads would stud what is left of a skin.
    if (!isSkinned) addParticles(solid, batch, color, batch.links.length === 0 || link.render === false);
  }
  const size = clamp(0.2 * batch.spacing * stage.scale, 2, 5);
  for (const node of sample(nodesInView(stage, batch.anchors, 0), 200))
    solid.ball(stage.nodeSpot(node), size, stage.palette.ink);
}
