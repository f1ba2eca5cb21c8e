// Any link in space: its leads, its pulleys, and the bodies that several types share.

import { opacityOf, type SolidLink } from "../../draw/figure";
import { helixMesh } from "../../draw/meshes";
import { colorOf, mixed, tintSteps } from "../../draw/palette";
import { drawingOf } from "../../draw/part-drawing";
import type { Solid, Spot } from "../../draw/solid";
import type { Fields, PartLayout } from "../../engine/picture";
import { between, clamp, distance, dot, minus, moved, unit } from "../../math/vectors";
import { isGenerator } from "../../model/traits";
import { windingsOf } from "../coil";
import { sagging } from "../cord";
import { clearance, coilRadius, isMuscle, lengthsOf } from "../link";
import { floorsUnder } from "./joint";

/** A slack cord hangs in the upright plane through its ends, and lies on a flat ground that it reaches. */
function hanging(solid: Solid, { a, b, slack }: SolidLink): Spot[] {
  if (!(slack > 0.05)) return [a, b];
  const { stage } = solid;
  const rise = dot(minus(b, a), stage.zenith);
  const level = moved(minus(b, a), stage.zenith, -rise);
  const reach = Math.hypot(...level);
  const way = reach > 1e-6 ? unit(level) : solid.across(stage.zenith)[0];
  const curve = sagging([0, 0], [reach, rise], slack, stage.layout.gravity.some(Boolean) ? [0, -1] : [0, 0]);
  return curve.map(([along, up], index) => {
    const spot = moved(moved(a, way, along), stage.zenith, up);
    const floors = index % (curve.length - 1) ? floorsUnder(stage, spot) : [];
    return floors.reduce((lifted, { normal, height }) => moved(lifted, normal, Math.max(0, 1 - height)), spot);
  });
}

export function addCord(solid: Solid, link: SolidLink, width: number): void {
  solid.cord(hanging(solid, link), width / 2, link.color);
}

export function addCoil(solid: Solid, link: SolidLink, radius = coilRadius({ ...link, stage: solid.stage })): void {
  const { fields, a, b, slack, weight, color } = link;
  const windings = Math.min(windingsOf(fields), 200);
  // A spring that only pushes stands off from its far end.
  const length = Math.max(0.1, distance(a, b) + (fields.acts === "compression" ? Math.min(slack, 0) : 0));
  const end = moved(a, unit(minus(b, a)), length);
  const wire = clamp(Math.min(0.16 * radius, (0.25 * link.rest) / windings), 0.9 * weight, 3 * weight);
  if (windings === 0) solid.rod(a, b, fields.radius === undefined ? 2.2 * weight : radius, color);
  else if (radius < 2 || (fields.acts === "tension" && slack > radius)) addCord(solid, link, 2 * wire);
  else {
    const mesh = helixMesh(windings, (fields.end_ratio ?? 0.1) / 2, length / radius, wire / radius, radius < 9);
    solid.along(mesh, a, end, radius, color);
    if (fields.acts === "compression") solid.drum(end, unit(minus(b, a)), wire / 2, radius, solid.stage.palette.metal);
  }
}

/** One link of a part or of a generator. */
export function addLink(solid: Solid, part: PartLayout, index: number, weight = solid.stage.weight): void {
  const { stage } = solid;
  const { type, ...own } = isGenerator(part)
    ? (part.fields.link ?? { type: "spring" })
    : { ...part.fields, type: part.type };
  const fields: Fields = own;
  const { opacity } = solid;
  solid.opacity *= opacityOf(stage, stage.frame.shares[index] ?? 1);
  if (solid.opacity > 0) {
    const ends = [stage.plan.ends[2 * index], stage.plan.ends[2 * index + 1]];
    const [from, to] = ends.map((end) => stage.nodeSpot(end));
    const pulleys = (fields.via ?? []).map((entry) => stage.spot(entry));
    const [length, rest] = lengthsOf(stage, part, index).map((metres) => metres * stage.scale);
    const color = loadedColor(solid, colorOf(fields) ?? colorOf(part.fields), stage.tint(index));
    // Links between the same two points lie side by side.
    const far = pulleys[0] ?? to;
    const aside = (stage.plan.lanes.links.get(index) ?? 0) * stage.laneWidth;
    const [start, end] = [from, far].map((spot) => moved(spot, solid.across(unit(minus(far, from)))[0], aside));
    const style = drawingOf(type).link;
    const isCord = style?.fillsSpan || windingsOf(fields) === 0;
    const share = (node: number) =>
      isCord ? 0 : Math.min(clearance(stage, node, weight) / distance(start, end) || 0, 0.25);
    const [a, b] = [between(start, end, share(ends[0])), between(end, start, share(ends[1]))];
    const slack = rest - length;
    const link = {
      fields,
      a,
      b,
      slack,
      weight,
      color,
      rest: Math.max(0, distance(a, b) + slack),
      room: (aside ? 13 : 24) * weight,
      isDriven: "signal.length" in part.channels && fields.length === undefined,
      drawn: distance(a, b) + (stage.plan.firstLength(index) ?? 0) * stage.scale - length,
    };
    if (style) style.solid(solid, link);
    else addCoil(solid, isMuscle(part) ? { ...link, color: colorOf(fields) ?? stage.palette.muscle } : link);
    const lead = ((style?.leadWidth ?? 2.2) * weight) / 2;
    solid.cord([from, start, a], lead, color);
    if (!(fields.acts === "compression" && slack < -1)) solid.cord([b, end, ...pulleys, to], lead, color);
    for (const pulley of pulleys) solid.ball(pulley, 6 * weight, stage.palette.metal);
  }
  solid.opacity = opacity;
}

/** A part that has a colour of its own leans toward that of its load. */
export function loadedColor({ stage: { palette } }: Solid, own: string | undefined, tint: number): string {
  if (!own) return palette.tints[tint];
  const share = 0.4 * Math.abs(tint / tintSteps - 1);
  return share > 0.1 ? mixed(own, palette.tints[tint < tintSteps ? 0 : 2 * tintSteps], share) : own;
}
