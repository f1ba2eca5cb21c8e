import type { Layout } from "../engine/picture";
import { unit, type Vector } from "../math/vectors";
import { isGround } from "./traits";

/** A scene's only ground is the land itself if it runs from side to side. Any other line is a ledge or a wall. */
export function isLand({ parts, gravity }: Layout, points: readonly Vector[]): boolean {
  const width = points[points.length - 1][0] - points[0][0];
  const stepBack = (index: number) => Math.sign(width) * (points[Math.max(0, index - 1)][0] - points[index][0]);
  const back = points.reduce((sum, _, index) => sum + Math.max(0, stepBack(index)), 0);
  const isAlone = parts.filter(({ type }) => isGround(type)).length === 1;
  return isAlone && unit(gravity)[1] < -0.9 && back < 0.05 * Math.abs(width);
}
