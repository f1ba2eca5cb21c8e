import { Refusal } from "../../document/refusal";
import type { Point } from "../../draw/camera";
import { pulleyPath } from "../../figures/cord";
import { cord } from "../../figures/link";
import { addCord } from "../../figures/space/link";
import { between, cross, distance, dot, minus, moved, rounded, unit, type Vector } from "../../math/vectors";
import { legsOf } from "../../math/wrapping";
import { nodePosition, reachOf } from "../../model/geometry";
import { isRim } from "../../model/nodes";
import { isList, type Part } from "../../model/scene";
import { addAxle, isRound } from "../../painting/discs";
import type { Brush, Draft } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import { linkBuilder } from "../../painting/links";
import { divided, nearestOf, nearestOn, simplified } from "../../painting/polygons";
import type { Preview } from "../../painting/preview";
import { type NodeHit, snapTargetAt } from "../../painting/snap-targets";
import type { PartModule } from "../module";

const build = linkBuilder("string", () => ({}));

/** A place where a stroke goes round: a wheel that is there, or else one to add. `order` counts the stroke's length. */
interface Turn {
  order: number;
  point: Vector;
  hit?: NodeHit;
  /** Of a wheel that is there. */
  radius?: number;
}

const pulleyRadius = 0.25;

/** How far along a stroke it comes nearest to a point. */
function orderAlong(stroke: readonly Vector[], point: Vector): number {
  const even = divided(stroke, 200);
  return even.indexOf(nearestOf(even, point));
}

/** The wheels that a stroke passes, other than those that it is tied to, and its bends that are near none. */
function turnsOf({ picture, span }: Draft, stroke: readonly Vector[], tied: (number | undefined)[]): Turn[] {
  const wheels = picture.layout.parts.flatMap((layout, part) => {
    if (!isRound(layout) || tied.includes(layout.firstNode)) return [];
    const [point, radius] = [nodePosition(picture, layout.firstNode), reachOf(layout)];
    const isPassed = distance(nearestOn(stroke, point), point) < radius + 0.25 * span;
    return isPassed ? { point, radius, hit: { node: layout.firstNode, part } } : [];
  });
  const bends: Vector[][] = [];
  for (const corner of simplified(stroke, 0.25 * span).slice(1, -1)) {
    if (wheels.some(({ point, radius }) => distance(point, corner) < 1.5 * radius + 0.4 * span)) continue;
    const last = bends.at(-1);
    if (last && distance(last[0], corner) < 3.2 * pulleyRadius * span) last.push(corner);
    else bends.push([corner]);
  }
  const places = [...wheels, ...bends.map((bend) => ({ point: between(bend[0], bend[bend.length - 1]) }))];
  return places
    .map((place) => ({ ...place, order: orderAlong(stroke, place.point) }))
    .sort((a, b) => a.order - b.order);
}

/** A wheel inside a bend, on the body that is there or else on the world. */
function addPulley(draft: Draft, [before, bend, after]: Vector[], mass: number): string {
  const { span, picture } = draft;
  const radius = rounded(pulleyRadius * span);
  const [back, on] = [unit(minus(before, bend)), unit(minus(after, bend))];
  const inset = radius / Math.max(distance(back, on) / 2, Math.SQRT1_2);
  const isSharp = dot(back, on) > 0.7;
  const { hits, point } = snapTargetAt(picture, bend, { snapped: bend, reach: 0.12 * span });
  const position = draft.neat(hits.length > 0 ? point : moved(bend, unit(moved(back, on)), isSharp ? radius : inset));
  const id = draft.add("wheel", { mass, radius, position, solid: true }, "pulley");
  addAxle(draft, id, position, hits);
  return id;
}

/** Positive if a stroke passes a wheel counter-clockwise, and zero if it goes through the hub. */
function sidePassed(stroke: readonly Vector[], { point, radius = 0, order }: Turn): number {
  const even = divided(stroke, 200);
  const way = minus(even[Math.min(order + 1, even.length - 1)], even[Math.max(order - 1, 0)]);
  const side = cross(unit(way), minus(point, even[order]));
  return radius > 0 && Math.abs(side) > 0.3 * radius ? Math.sign(side) : 0;
}

/** Whether a cord goes clockwise at each turn: on the side that was drawn, unless it would have to loop to stay there. */
function waysRound(stroke: readonly Vector[], turns: Turn[], path: Vector[]): boolean[] {
  const bends = turns.map((_, index) => {
    const [before, bend, after] = path.slice(index);
    return cross(minus(bend, before), minus(after, bend)) < 0 ? -1 : 1;
  });
  const sides = turns.map((turn, index) => sidePassed(stroke, turn) || bends[index]);
  const legs = legsOf(
    path.map((point, index) => ({ point, rim: (turns[index - 1]?.radius ?? 0) * sides[index - 1] || 0 })),
  );
  return sides.map((side, index) => (legs[index + 1].sweep > 1.5 * Math.PI ? bends[index] : side) < 0);
}

const buildPulley: Brush = (draft, stroke, from, to) => {
  const turns = turnsOf(draft, stroke, [from.hits[0]?.node, to.hits[0]?.node]);
  if (turns.length === 0) throw new Refusal("Draw from one end, round a bend or a wheel, to the other.");
  const [a, b] = [draft.end(from), draft.end(to)];
  const mass = rounded(0.1 * Math.min(...[a, b].map(({ mass }) => mass || Infinity), draft.unitMass));
  const path = [a.point, ...turns.map(({ point }) => point), b.point];
  const via = waysRound(stroke, turns, path).map((clockwise, index) => {
    const { hit } = turns[index];
    return { round: hit ? draft.existing(hit).name : addPulley(draft, path.slice(index), mass), clockwise };
  });
  draft.add("string", { a: a.attachment, b: b.attachment, via }, "cord");
};

function previewString(preview: Preview, part: Part): void {
  const via = isList(part.via) ? part.via.filter(isRim) : [];
  const rims = via.map((entry) => -preview.pose.rim(entry) * preview.projection.scale);
  const points = [part.a, ...via, part.b].map((end) => preview.at(end) as Point);
  const { stretches, wraps } = pulleyPath(points, 0, [undefined, ...rims]);
  preview.line(stretches.flatMap((stretch, index) => [...stretch, ...(wraps[index] ?? [])]));
}

const width = 1.8;

export default {
  traits: { isLink: true },
  drawing: {
    link: {
      body: (piece) => cord(piece, width * piece.weight),
      solid: (solid, link) => addCord(solid, link, width * link.weight),
      fillsSpan: true,
      leadWidth: width,
    },
  },
  tools: [
    {
      label: "String",
      icon: icon("M4 7c2 16 14 16 16 0", ring(4, 6, 3) + ring(20, 6, 3)),
      key: "t",
      group: "Rods and ropes",
      order: 2,
      hint: "Drag between two things. It goes slack, and cannot stretch.",
      gesture: "link",
      build,
    },
    {
      label: "Pulley",
      only: "plane",
      icon: icon(`${ring(12, 8, 6)}M6 8v10M18 8v6`, ring(12, 8, 1.5) + ring(6, 20, 3) + ring(18, 16, 3)),
      key: "9",
      group: "Rods and ropes",
      order: 6,
      hint: "Draw a cord round some wheels. A bend in empty space gets a wheel.",
      isPlanar: true,
      gesture: "stroke",
      build: buildPulley,
    },
  ],
  preview: previewString,
} satisfies PartModule;
