import { distance, type Vector } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { isBody } from "../model/traits";
import type { Draft } from "./draft";
import { edgeNear, localTo } from "./snap-targets";

/**
 * The centre of a new body, moved onto the centre line of one that it is stacked on if it only just misses that. The
 * grid holds corners, so it would leave a stage half a step off its booster. `halves` are its half-widths.
 */
export function inLine({ picture, span }: Draft, centre: Vector, halves: Vector): number[] {
  const { parts, gravity } = picture.layout;
  const places = parts.flatMap((part) => {
    if (!isBody(part.type)) return [];
    const other = nodePosition(picture, part.firstNode);
    return [0, 1].flatMap((across) => {
      if (gravity[across] !== 0 || Math.abs(other[across] - centre[across]) > 0.075 * span) return [];
      const [along, place] = [1 - across, [...centre].with(across, other[across])];
      const face = place.with(along, place[along] + Math.sign(other[along] - place[along]) * halves[along]);
      return edgeNear(part, localTo(picture, part.firstNode, face)).outside < 0.25 * span ? [{ place, other }] : [];
    });
  });
  const [nearest] = places.sort((a, b) => distance(a.other, centre) - distance(b.other, centre));
  return nearest?.place ?? [...centre];
}
